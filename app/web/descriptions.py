"""The Markdown descriptions of the service and of each endpoint."""

from itertools import starmap
from typing import Any

from ..rules import games, messages
from ..rules.compare import INVALID_CODE, INVALID_VERDICT
from ..rules.odds.query import COST_PER_SECOND, MAX_COST
from ..rules.showdown import MAX_SEAT_COUNT
from ..services.house_rules import RULES_ADAPTER
from ..services.odds import DEFAULT_SAMPLES, MAX_SAMPLES
from . import config

_MAX_BODY_MIB = config.MAX_BODY_BYTES // 2**20
_LANGUAGES = " or ".join(f"`{tag}`" for tag in messages.LANGUAGES)

SERVICE = f"""\
Card Referee judges card hands. It has three main endpoints:

1. The *rank-only comparison* compares two three-card hands that have no suits.
2. The *suited comparison* compares two three-card hands that have suits.
3. The *full house* finds the best full house whose sum is at most a given maximum.

Each of them implements a programming exercise, and returns the output that the exercise specifies.
Examples marked "Published" come from the text of the exercises.

The service also judges four real games, and calculates their odds: Zha Jin Hua, Brag, Three Card
Poker and Teen Patti. Teen Patti includes its variations, such as Muflis and AK47.

To try it, open an endpoint, select an example and press **Execute**.

**Cards.** The rank-only comparison takes only ranks, such as `KQ3`. The suited comparison, the
showdown and the odds need a suit on every card: `Kh Qs 3d`, `♥K ♠Q ♦3` or `红桃K 黑桃Q 方块3`. The
suits are H (hearts), S (spades), D (diamonds) and C (clubs). The full house accepts cards with or
without suits, but its ranks need separators: `K Q 3`. Cards can also be a list of strings, or of
*card objects* such as `{{"rank": "K", "suit": "hearts"}}`. If you set `rules.jokers`, write a joker
as `JOKER`.

**Terms.**

- A *showdown* compares the players' hands to find the winner.
- A *hand* is the cards that one player is dealt. Exactly three cards *play*: they are compared, and
  the response lists them as `plays_as`.
- A *category* is a type of hand, such as a pair. A hand that belongs to no other category is
  called *high card*.
- *Trips* are three cards of one rank. Teen Patti calls them a *trail*, and Brag calls them a
  *prial*.
- A *straight* is three consecutive ranks. Teen Patti calls it a *sequence*, and Brag calls it a
  *run*.
- A *flush* is three cards of one suit. Teen Patti calls it a *colour*.
- A *straight flush* is three consecutive ranks of one suit. Teen Patti calls it a *pure sequence*,
  and Brag calls it a *running flush*.
- A *wild* is a card that can replace any other card. It becomes the card that makes its own hand
  strongest, whatever the other hands are. A *natural* card is a card that is not wild.
- *Community cards* are face-up cards that every player may use. Together they are the *board*.
- *House rules* are changes to a game's default settings.
- A *seat* is a player's index in the request, from 0.

**Errors.** An error response is a JSON object in the *problem details* format of RFC 9457. Its
`detail` names the cause. The status for an invalid field is 422. Any POST can also return
400 (invalid JSON), 408 (body too slow), 413 (body over {_MAX_BODY_MIB} MiB), 415 (compressed body)
or 503 (overloaded; retry later). The [OpenAPI document](openapi.json) lists them all.
"""

API_KEY_NOTICE = """\
**This service requires an API key.** Press **Authorize**, and paste the key without `Bearer`.

"""

RANK_ONLY = f"""\
Decides which of two Zha Jin Hua (扎金花) hands wins, given only their ranks. This is a programming
exercise from Sohu's interviews. Its expected output is `code`: 1, -1, or 0 for a draw.

- Write each hand as three ranks: `KQ3`, `10 K Q`, `A-K-Q` or `[10, "K", "Q"]`.
- The order is trips > straight > pair > high card. Between pairs, the rank of the pair is compared
  first, and then the third card.
- QKA is a straight. A23 and KA2 are not.
- Both hands come from one deck, so five cards of one rank are invalid.
- The error response for invalid input includes `"code": {INVALID_CODE}`.
"""

SUITED = f"""\
Decides which of two three-card hands wins, when suits break ties. This is the programming exercise
Poker Time 2. Its expected output is `verdict`, followed by both hands in sorted order.

- Write each hand as `H10 SA D3`, `ThAs3d`, `♥10 ♠A ♦3`, `红桃10 黑桃A 方块3`, or a list of cards.
- The order is straight flush > trips > straight > pair > high card. A flush that is not a straight
  counts as high card.
- QKA is a straight. A23 and KA2 are not.
- Suits break ties in the order H > S > D > C. By default (`ranks_first`), suits are compared after
  all three ranks. If `tie_break` is `card_by_card`, each card's suit is compared after its rank.
  Either way, a pair is compared before the third card.
- Both hands may contain the same card, but one hand cannot contain it twice. Only identical hands
  draw.
- The error response for invalid input includes `"verdict": "{INVALID_VERDICT}"`.
"""

FULL_HOUSE = """\
Finds the best full house (three cards of one rank and two of another) whose values add up to at
most `max_sum`. This is the programming exercise 寻找最大葫芦 ("find the largest full house"). Its
expected output is `triple` and `pair`, or two zeros.

- Write the cards as `[6, 6, 6, 13, 13]`, `"6 6 6 K K"` or `"6h 6s 6d Kc Kd"`. Ranks without
  suits need separators, so `"666KK"` is invalid.
- The highest triple is best. Between equal triples, the highest pair is best.
- The ace has the highest rank, but its value is 1. J, Q and K have the values 11, 12 and 13.
- If you omit `max_sum`, there is no maximum.
"""


def _format_setting(name: str, schema: dict[str, Any]) -> str:
    values = ", ".join(f"`{value}`" for value in schema.get("enum", []))
    if "maximum" in schema:
        values = f"{schema['minimum']} to {schema['maximum']}"
    elif schema.get("type") == "boolean":
        values = "true or false"
    meaning = " ".join(schema.get("description", "").split())
    return f"- `{name}` ({values}): {meaning}" if values else f"- `{name}`: {meaning}"


_SETTINGS = "\n".join(starmap(_format_setting, RULES_ADAPTER.json_schema()["properties"].items()))
_BOARD = """\
- `board`: the community cards, which every seat may use. It requires the setting `from_board`. Also
  set `hand_size`, unless each seat is dealt three cards. For two cards in each hand and one
  from the board, send `"rules": {"hand_size": 2, "from_board": 1}`. If that conflicts with the
  game, as in `zhajinhua`, the error names the setting to change."""
_GAMES_AND_RULES = f"""\
`game` is one of {", ".join(f"`{game}`" for game in games.GAMES)}.

`rules` overrides any of the game's settings. `GET /v1/games` lists each game's defaults.

{_SETTINGS}
"""

SHOWDOWN = f"""\
Compares from 1 to {MAX_SEAT_COUNT} `hands`, such as `Ks Kh 7d`. Returns the name and
the `place` of each hand, where 1 is the best, and the reason why the winner won. A seat is an index
into `hands`, from 0. The response keeps that order.

- `dealer`: the dealer's seat. If the dealer's hand is weaker than the setting
  `dealer_qualifies_with`, the dealer is placed last. Without that setting, `dealer` changes no
  place. With `explain`, each seat's `versus` compares that seat with the dealer.
- `challenger`: the seat that asked for the showdown. That seat loses ties.
{_BOARD}
- `lang`: the language of hand names and reasons, {_LANGUAGES}.
- `explain`: if `true`, the response is a dispute record. It has every field that is needed to
  reproduce the result. Each seat also has `versus`, which explains its result against the dealer,
  or against the first winner if there is no dealer. It is null for that dealer or winner.

To replay a dispute record, send its `game`, `rules` and `lang`, and its `board`, `challenger` and
`dealer` if it has them. Send each seat's `cards` as `hands`, and send `"explain": true`. The
example "Replay of the dispute record" shows such a request.

{_GAMES_AND_RULES}"""

ODDS = f"""\
Calculates the probability that a `hand` wins a showdown. Write `?` for each unseen card. The
result is exact if each seat is dealt three cards, there is no board, and at most two seats have
unseen cards. Most other results are estimated by sampling. `method` in the response is `exact` or
`sampled`.

*Equity* is the hand's average share of the pot: a win counts as 1, and a tie between two seats as
0.5. *Strength* is a hand's position in the game's ranking, where 1 is the worst hand.

- `opponents`: the number of unknown opponents, from 0 to {MAX_SEAT_COUNT - 1} (default 1). It can
  also be a list of opponents: `["Qc ? ?", {{"at_least": "pair"}}, {{"hand": "Jd ? ?"}}]`.
- `at_least`, in an opponent: a minimum hand, as a category or as three cards. Deals in which that
  opponent has a weaker hand are excluded. With `lowball`, the higher hand is the weaker one.
- `dealer`, in one opponent: if `true`, that opponent is placed last whenever their hand is weaker
  than the setting `dealer_qualifies_with`. It has no effect without that setting, which only
  `three_card_poker` has by default.
{_BOARD}
- `dead`: cards that are known to be neither in the deck nor in a hand.
- `breakdown`: `category` or `strength`. The response then has one row for each category, or for
  each strength, that `hand` has in at least one deal, so a sampled result can omit rare hands. Each
  row has its own `win_probability`, `equity` and `standard_error`. With the hand `? ? ?`, the rows
  are a *chart*: a table of the odds of the game's hands.
  If `opponents` is also 0, `deals` in each row is its number of card combinations:
  `{{"game": "brag", "hand": "? ? ?", "opponents": 0, "breakdown": "category"}}`.
- `samples`: the number of deals to sample. The default is {DEFAULT_SAMPLES:,}, and the maximum is
  {MAX_SAMPLES:,}. A request is also limited to about {MAX_COST // COST_PER_SECOND} s of
  calculation, so the maximum is lower with many seats or a board. A 422 for too many samples
  states the limit that was exceeded. A lower one may apply next, especially with `at_least`.
- `seed`: to reproduce a sampled result, send the same request with the `seed` from its response.

{_GAMES_AND_RULES}"""

GAMES = "Lists every game with all of its settings. You can send those settings as `rules`."

BATCH = f"""\
Processes up to {config.MAX_BATCH_ITEM_COUNT:,} items. Each result is the response that the single
endpoint would return. For an invalid item, the result is `{{"index": n, "error": ...}}`, where
`index` counts from 0, and `error` has the problem details. An invalid item does not affect the
other items.
"""
