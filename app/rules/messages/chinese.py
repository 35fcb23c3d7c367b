"""The Chinese catalog, in simplified characters."""

from ..cards import RANK_NAMES, Card
from ..lookup import ACE_TWO_THREE, Ranks
from ..ruleset import Category
from .catalog import CategoryLabels, MessageCatalog


def _make_labels(word: str, name: str) -> CategoryLabels:
    return CategoryLabels(singular=word, plural=word, name=name)


_POKER: dict[Category, CategoryLabels] = {
    "trips": _make_labels("三条", "三条{rank}"),
    "straight_flush": _make_labels("同花顺", "同花顺{cards}"),
    "flush": _make_labels("同花", "{rank}大的同花"),
    "straight": _make_labels("顺子", "顺子{cards}"),
    "pair": _make_labels("对子", "对{rank}"),
    "high_card": _make_labels("高牌", "高牌{rank}"),
}
_ZHAJINHUA: dict[Category, CategoryLabels] = _POKER | {
    "trips": _make_labels("豹子", "豹子{rank}"),
    "straight_flush": _make_labels("顺金", "顺金{cards}"),
    "flush": _make_labels("金花", "{rank}大的金花"),
    "high_card": _make_labels("单张", "单张{rank}"),
}
_POKER_TIME: dict[Category, CategoryLabels] = _POKER | {
    "trips": _make_labels("炸弹", "炸弹{rank}"),
    "straight": _make_labels("连牌", "连牌{cards}"),
    "high_card": _make_labels("杂牌", "{rank}大的杂牌"),
}
_SUITS = {"S": "黑桃", "H": "红桃", "D": "方块", "C": "梅花"}


def _format_ranks(ranks: Ranks) -> str:
    """Format as K, 对K or K95. A straight is ascending (JQK), and a ten needs dashes (8-9-10)."""
    if len(ranks) == 2:
        return f"对{RANK_NAMES[ranks[0]]}"
    if ranks == ACE_TWO_THREE:
        return "A23"
    is_straight = ranks == (ranks[0], ranks[0] - 1, ranks[0] - 2)
    names = [RANK_NAMES[rank] for rank in (reversed(ranks) if is_straight else ranks)]
    return "-".join(names) if "10" in names else "".join(names)


def _format_card(card: Card) -> str:
    return "王" if card.is_joker else _SUITS[card.suit] + RANK_NAMES[card.rank]


CHINESE = MessageCatalog(
    labels_by_terminology={"poker": _POKER, "zhajinhua": _ZHAJINHUA, "poker_time": _POKER_TIME},
    name_of_235="特殊235",
    rank_names=RANK_NAMES,
    plural_rank_names=RANK_NAMES,
    indefinite_rank_names=RANK_NAMES,
    suit_names=_SUITS,
    plural_joker_name="王",
    format_card=_format_card,
    format_list="、".join,
    format_ranks=_format_ranks,
    reasons={
        "unqualified_dealer": "庄家不够资格（须有{qualifier}或更好的牌），输给所有闲家。",
        "special_235": "桌上有杂色235，专吃{trips}，被吃的{trips}排在所有牌之后。",
        "tie": "{subject}都是{first}，打平。",
        "challenger": "{subject}都是{first}，大小相同时主动比牌者输。",
        "category": "{first}胜{second}。",
        "rank": "{subject}都是{category}，{card}{first}胜{second}。",
        "wilds": "{subject}都算作{first}，癞子少者胜。",
        "suit": "{subject}都是{category}，{first_suit}{rank}胜{second_suit}{rank}。",
    },
    special_235_among_players="桌上有杂色235，{trips}排在其他闲家的牌之后。",
    subjects={"both": "双方", "top_two": "前两名", "best": "领先的牌"},
    deciding_card_prefixes=("", "比第二张，", "比第三张，"),
    kicker_prefix="比单张，",
    lowball="比小：{}",
    ace_stays_high="{}A仍算最大的牌。",
    among_players="闲家之间，{}",
    suited_qualifier="同花色的{}",
    a23={
        "none": "按规则，A23不算{singular}。",
        "lowest": "按规则，A23是最小的{plural}。",
        "second": "按规则，A23是第二大的{plural}，仅次于QKA。",
        "highest": "按规则，A23是最大的{plural}。",
    },
    a23_is_straight="按规则，A23算{singular}。",
    top_trips="按规则，333是最大的{plural}。",
    no_flush="按规则，三张花色相同不算{singular}。",
    best_three_cards="只比最好的三张牌。",
    challenger_loses_tie="主动比牌者的牌一样大，但大小相同时主动比牌者输。",
    wild_counts={1: "{}用了一张癞子。", 2: "{}用了两张癞子。", 3: "{}用了三张癞子。"},
    hand_role_labels={
        "winner": "赢家",
        "loser": "输的一方",
        "one_tied": "其中一方",
        "another_tied": "另一方",
        "other": "对方",
    },
    outcomes={
        "win": "你的牌（{first}）胜过{opponent}的牌（{second}）。",
        "tie": "你的牌（{first}）与{opponent}的牌（{second}）一样大。",
        "lose": "你的牌（{first}）输给{opponent}的牌（{second}）。",
    },
    opponent_hands={"dealer": "庄家", "winner": "赢家", "tied_winner": "另一位赢家"},
    own_possessive="你的",
    opponent_possessives={"dealer": "庄家的", "winner": "赢家的", "tied_winner": "对方的"},
    in_own_hand="你的牌中，",
    in_opponent_hand={
        "dealer": "庄家的牌中，",
        "winner": "赢家的牌中，",
        "tied_winner": "对方的牌中，",
    },
    fixed_wilds={"singular": "本局{cards}是癞子。", "plural": "本局{cards}是癞子。"},
    wild_in_hand="本局每手牌中{position}的一张是癞子。",
    additional_wild_in_hand="每手其余的牌中，{position}的一张也是癞子。",
    wild_in_hand_labels={"lowest": "最小", "highest": "最大"},
    wild_by_matching_rank="同一手牌中与它同点数的牌也是。",
    plays_as={
        "singular": "{prefix}{wilds}当作{substitutes}。",
        "plural": "{prefix}{wilds}当作{substitutes}。",
    },
    retains_face_value={
        "singular": "{prefix}{wilds}仍当作它本身。",
        "plural": "{prefix}{wilds}仍当作它们本身。",
    },
    counts_as_wild="癞子即使当作它本身，也算一张癞子。",
    wild_may_copy_hand_card="癞子可以当作别人手里的牌。",
    wild_may_copy_board_card="癞子可以当作公共牌里已有的牌。",
    wild_is_best_card="癞子总是当作最好的牌，不看别人的牌。",
    from_board={1: "公共牌必须用且只用一张：{}。", 2: "公共牌必须用且只用两张：{}。"},
    board_in_both="双方都用{cards}",
    board_in_each="你用{first}，{opponent}用{second}",
    closest_to_999="最接近999者胜。",
    digits={"zero": "10、J、Q、K算0。", "one": "A算1。", "both": "10、J、Q、K算0，A算1。"},
    suits_decide="点数相同，比花色，优先顺序是{suits}。",
    suits_do_not_decide="本局不比花色。",
    per_player_decks="每手牌各用一副牌。",
    dealer_qualifies="庄家够资格（须有{qualifier}或更好的牌）。",
    no_wraparound="KA2不算{straight}。",
    ace_is_high="A算大牌，所以你的A不是你手里最小的牌。",
    restrictions_235={
        "only_trips": "235只吃{trips}，对其他牌只算普通牌。",
        "only_natural": "只有不带癞子的杂色235才吃{trips}。",
        "off": "按规则，235不吃{trips}。",
    },
    sentence_separator="",
    full_house={
        "best": "符合条件的最大葫芦是{cards}（和为{sum}）。",
        "excluded": "超过上限{max_sum}的葫芦中，最大的是{cards}（和为{sum}）。",
        "all_excluded": "所有葫芦的牌面值之和都超过上限。",
        "no_triple": "组不成葫芦：没有三张点数相同的牌。",
        "no_pair": "组不成葫芦：有三张点数相同的牌，但没有其他点数的对子。",
    },
)
