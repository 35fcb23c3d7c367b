"""Expected texts. Each case is (game, hands, options, English text, Chinese text)."""

ZHAJINHUA, POKER, TEEN_PATTI = "zhajinhua", "three_card_poker", "teen_patti"
UNQUALIFIED = "The dealer does not qualify (that takes %s or better), and so loses to every player."
UNQUALIFIED_ZH = "庄家不够资格（须有%s或更好的牌），输给所有闲家。"
DEMOTED = "A 2-3-5 of mixed suits at the table beats %s, which drops below every other hand."
DEMOTED_ZH = "桌上有杂色235，专吃豹子，被吃的豹子排在所有牌之后。"
COMMUNITY = {"hand_size": 2, "from_board": 1}
LOWBALL = {"lowball": True}

# fmt: off
# The text of `reason`.
REASON_CASES = [
    (ZHAJINHUA, "4c5c6c AsAhAd", {}, "Three of a kind beats a straight flush.", "豹子胜顺金。"),
    (ZHAJINHUA, "2c9cJc 4s5h6d", {}, "A flush beats a straight.", "金花胜顺子。"),
    (ZHAJINHUA, "2c2dJc 4s5hKd", {}, "A pair beats high card.", "对子胜单张。"),
    ("teen_patti", "AsAhAd 4c5c6c", {}, "A trail beats a pure sequence.", "三条胜同花顺。"),
    ("teen_patti", "2c9cJc 4s5h6d", {}, "A sequence beats a colour.", "顺子胜同花。"),
    ("brag", "AsAhAd 4c5c6c", {}, "A prial beats a running flush.", "三条胜同花顺。"),
    ("brag", "2c9cJc 4s5h6d", {}, "A run beats a flush.", "顺子胜同花。"),
    ("poker_time", "AsAhAd 4s5h6d", {}, "Three of a kind beats a straight.", "炸弹胜连牌。"),
    ("muflis", "AsAhAd 4s5hKd", {}, "Low wins: high card beats a trail.", "比小：高牌胜三条。"),
    ("muflis", "As4h2d 4s5hKd", {},
     "Low wins: both hands are high card; K beats A. The ace stays high.",
     "比小：双方都是高牌，K胜A。A仍算最大的牌。"),
    (ZHAJINHUA, "Kh9s5d Ac9d4h", {},
     "Both hands are high card; A beats K.", "双方都是单张，A胜K。"),
    (ZHAJINHUA, "Ah8s5d Ac9d4h 7c4d2s", {},
     "The top two hands are high card; on the second card, 9 beats 8.",
     "前两名都是单张，比第二张，9胜8。"),
    (ZHAJINHUA, "Ah9s5d Ac9d4h", LOWBALL,
     "Low wins: both hands are high card; on the third card, 4 beats 5.",
     "比小：双方都是单张，比第三张，4胜5。"),
    (ZHAJINHUA, "5h5sKd 6c6d2h", {},
     "Both hands are pairs; 6-6 beats 5-5.", "双方都是对子，对6胜对5。"),
    (ZHAJINHUA, "5h5sKd 5c5dQh", {},
     "Both hands are pairs; on the odd card, K beats Q.", "双方都是对子，比单张，K胜Q。"),
    ("poker_time", "As9h5d Ah9s5d", {},
     "Both hands are high card; the ace of hearts beats the ace of spades.",
     "双方都是杂牌，红桃A胜黑桃A。"),
    ("poker_time", "9h9cAh 9h9dAc", {},
     "Both hands are pairs; the nine of diamonds beats the nine of clubs.",
     "双方都是对子，方块9胜梅花9。"),
    ("poker_time", "9h9cAd 9h9cAc 2s2h2d", LOWBALL,
     "Low wins: the top two hands are pairs; the ace of clubs beats the ace of diamonds.",
     "比小：前两名都是对子，梅花A胜方块A。"),
    ("closest_to_999", "7c6cAc 9sKh4d", {}, "940 beats 761.", "940胜761。"),
    ("closest_to_999", "KcQcTc 9sKh4d", LOWBALL, "Low wins: 000 beats 940.", "比小：000胜940。"),

    # Ties, and the challenger.
    (ZHAJINHUA, "Ah9s5d Ac9d5h", {}, "Both hands are A-9-5, so they tie.", "双方都是A95，打平。"),
    ("muflis", "Ah9s5d Ac9d5h KsKhKd", {},
     "The best hands are A-9-5, so they tie.", "领先的牌都是A95，打平。"),
    ("closest_to_999", "9c4cTc 9sKh4d", {},
     "Both hands are 940, so they tie.", "双方都是940，打平。"),
    ("best_of_four", "QsQh9d2c QdQc9h8c", {},
     "Both hands are Q-Q-9, so they tie. Only the best three cards count.",
     "双方都是QQ9，打平。只比最好的三张牌。"),
    (ZHAJINHUA, "Ah9s5d Ac9d5h", {"challenger": 0},
     "Both hands are A-9-5, and the challenger loses a tie.",
     "双方都是A95，大小相同时主动比牌者输。"),
    ("teen_patti", "AsKd4c AhKc4d AdKs4h", {"challenger": 0},
     "The best hands are A-K-4, so they tie. "
     "The challenger has an equal hand, but a challenger loses a tie.",
     "领先的牌都是AK4，打平。主动比牌者的牌一样大，但大小相同时主动比牌者输。"),
    ("teen_patti", "AsKd3c AhKc4d AdKs4h", {"challenger": 0},
     "The best hands are A-K-4, so they tie.", "领先的牌都是AK4，打平。"),

    # A ranking variant is mentioned only if it decides the result.
    ("teen_patti", "As2h3d AdKsQh", {},
     "Both hands are sequences; A-K-Q beats A-2-3. "
     "The rules make A-2-3 the second highest of the sequences, after A-K-Q.",
     "双方都是顺子，QKA胜A23。按规则，A23是第二大的顺子，仅次于QKA。"),
    ("brag", "As2s3s AdKdQd", {},
     "Both hands are running flushes; A-2-3 beats A-K-Q. "
     "The rules make A-2-3 the highest of the running flushes.",
     "双方都是同花顺，A23胜QKA。按规则，A23是最大的同花顺。"),
    (ZHAJINHUA, "As2h3d 8s9hTd", {},
     "Both hands are straights; 10-9-8 beats A-2-3. "
     "The rules make A-2-3 the lowest of the straights.",
     "双方都是顺子，8-9-10胜A23。按规则，A23是最小的顺子。"),
    (ZHAJINHUA, "As2h3d 8s8hTd", {},
     "A straight beats a pair. A-2-3 is a straight under these rules.",
     "顺子胜对子。按规则，A23算顺子。"),
    ("poker_time", "As2h3d 8s8hTd", {},
     "A pair beats high card. A-2-3 is not a straight under these rules.",
     "对子胜杂牌。按规则，A23不算连牌。"),
    (ZHAJINHUA, "As2h3d 8s8h8d", {}, "Three of a kind beats a straight.", "豹子胜顺子。"),
    ("brag", "AsAhAd 3s3h3d", {},
     "Both hands are prials; 3-3-3 beats A-A-A. The rules make 3-3-3 the highest of the prials.",
     "双方都是三条，333胜AAA。按规则，333是最大的三条。"),
    ("brag", "2s2h2d 3s3h3d", {},
     "Both hands are prials; 3-3-3 beats 2-2-2.", "双方都是三条，333胜222。"),
    ("poker_time", "Ks9s4s 2s2h3d", {},
     "A pair beats high card. Three cards of one suit are not a flush under these rules.",
     "对子胜杂牌。按规则，三张花色相同不算同花。"),
    ("poker_time", "Ks9s4s Qh9h4h", {},
     "Both hands are high card; K beats Q.", "双方都是杂牌，K胜Q。"),

    # Wilds.
    ("ak47", "Ks4d9c QsQdJc", {},
     "A trail beats a pair. The winning hand plays two wilds.", "三条胜对子。赢家用了两张癞子。"),
    ("ak47", "Ks4d7c QsQdAc", {},
     "Both hands are trails; A-A-A beats Q-Q-Q. "
     "The winning hand plays three wilds. The beaten hand plays one wild.",
     "双方都是三条，AAA胜QQQ。赢家用了三张癞子。输的一方用了一张癞子。"),
    ("brag", "KsKhKd Kc2d2h 9s7h4d", {"wild_ranks": ["2"]},
     "The top two hands play as K-K-K, and the one with fewer wilds wins. "
     "The beaten hand plays two wilds.",
     "前两名都算作KKK，癞子少者胜。输的一方用了两张癞子。"),
    ("ak47", "9s9h9d 9c4s4h", {},
     "Both hands are 9-9-9, so they tie. One tied hand plays two wilds.",
     "双方都是999，打平。其中一方用了两张癞子。"),
    ("ak47", "9s9hKd 9c4s4h", {},
     "Both hands are 9-9-9, so they tie. "
     "One tied hand plays one wild. The other hand plays two wilds.",
     "双方都是999，打平。其中一方用了一张癞子。对方用了两张癞子。"),
    ("ak47", "9s9hKd 9d7s7h 9c4s4h", {},
     "The best hands are 9-9-9, so they tie. "
     "One tied hand plays one wild. Another plays two wilds.",
     "领先的牌都是999，打平。其中一方用了一张癞子。另一方用了两张癞子。"),

    # 235, and the dealer.
    (ZHAJINHUA, "AsAhAd 2c3d5h", {},
     DEMOTED % "three of a kind", "桌上有杂色235，专吃豹子，被吃的豹子排在所有牌之后。"),
    (ZHAJINHUA, "AsAhAd 2c3d5h 9c7d4h", {},
     DEMOTED % "three of a kind" + " The top two hands are high card; 9 beats 5.",
     "桌上有杂色235，专吃豹子，被吃的豹子排在所有牌之后。前两名都是单张，9胜5。"),
    (ZHAJINHUA, "AsAhAd 5s3h2d KsKhKd", {"special_235": "beats_aces"},
     DEMOTED % "A-A-A" + " Three of a kind beats high card.",
     "桌上有杂色235，专吃AAA，被吃的AAA排在所有牌之后。豹子胜单张。"),
    (ZHAJINHUA, "AsAhAd 2c3d5h 9c7d4h", {"dealer": 1, "dealer_qualifies_with": "pair"},
     UNQUALIFIED % "a pair" + " A 2-3-5 of mixed suits at the table drops three of a kind "
     "below every other player's hand.",
     UNQUALIFIED_ZH % "对子" + "桌上有杂色235，豹子排在其他闲家的牌之后。"),
    (POKER, "6c3d2s Jd9s7c", {"dealer": 1}, UNQUALIFIED % "Q-3-2", UNQUALIFIED_ZH % "Q32"),
    (POKER, "6c3d2s Jd9s7c", {"dealer": 1, "dealer_qualifies_with": "pair"},
     UNQUALIFIED % "a pair", UNQUALIFIED_ZH % "对子"),
    (POKER, "6c3d2s Jd9s7c", {"dealer": 1, "dealer_qualifies_with": "Qs6s4s"},
     UNQUALIFIED % "Q-6-4 of one suit", UNQUALIFIED_ZH % "同花色的Q64"),
    (POKER, "6c3d2s AsAd5c Jd9s7c", {"dealer": 2},
     UNQUALIFIED % "Q-3-2" + " Among the players, a pair beats high card.",
     UNQUALIFIED_ZH % "Q32" + "闲家之间，对子胜高牌。"),
    (POKER, "6c3d2s AsAd5c Qd9s7c", {"dealer": 2}, "A pair beats high card.", "对子胜高牌。"),
]

# The text of the first `versus` that is not null. Most cases omit its first sentence.
VERSUS_CASES = [
    (POKER, "6c3d2s AsAd5c Jd9s7c", {"dealer": 2},
     "Your hand (Six high) beats the dealer's (Jack high). " + UNQUALIFIED % "Q-3-2",
     "你的牌（高牌6）胜过庄家的牌（高牌J）。" + UNQUALIFIED_ZH % "Q32"),
    (TEEN_PATTI, "AsKd4c AhKc4d AdKs4h", {"challenger": 0},
     "Your hand (Ace high) loses to the winner's (Ace high). "
     "Both hands are A-K-4, and the challenger loses a tie. Suits break no ties here.",
     "你的牌（高牌A）输给赢家的牌（高牌A）。双方都是AK4，大小相同时主动比牌者输。本局不比花色。"),
    (ZHAJINHUA, "AsAhAd 2c3d5h", {},
     "Your hand (Three aces) loses to the winner's (Special 2-3-5). "
     + DEMOTED % "three of a kind",
     "你的牌（豹子A）输给赢家的牌（特殊235）。" + DEMOTED_ZH),
    ("ak47", "9s9hKd 9c4s4h", {"dealer": 1},
     "Your hand (Trail of nines) ties with the dealer's (Trail of nines). Both hands are 9-9-9, "
     "so they tie. Kings and fours are wild here. Your K♦ plays as a nine. "
     "The dealer's 4♠ and 4♥ play as nines. Suits break no ties here.",
     "你的牌（三条9）与庄家的牌（三条9）一样大。双方都是999，打平。本局K、4是癞子。"
     "你的方块K当作9。庄家的黑桃4、红桃4当作9。本局不比花色。"),
    ("ak47", "9s9hKd 9c9d4h", {},
     "Your hand (Trail of nines) ties with another winner's (Trail of nines). Both hands are "
     "9-9-9, so they tie. Kings and fours are wild here. Your 4♥ plays as a nine. "
     "The other hand's K♦ plays as a nine. Suits break no ties here.",
     "你的牌（三条9）与另一位赢家的牌（三条9）一样大。双方都是999，打平。本局K、4是癞子。"
     "你的红桃4当作9。对方的方块K当作9。本局不比花色。"),
    ("muflis", "Qs9s4s 2h2d3c", {}, "Low wins: a pair beats a colour.", "比小：对子胜同花。"),

    # Wilds.
    ("ak47", "TsTd3c 4d8h8c", {},
     "A trail beats a pair. Fours are wild here. The winner's 4♦ plays as an eight.",
     "三条胜对子。本局4是癞子。赢家的方块4当作8。"),
    (POKER, "Ks9h2d AsKhQs", {"wild_ranks": "A K"},
     "A straight flush beats a pair. Aces and kings are wild here. Your K♠ plays as a nine. "
     "The winner's A♠ and K♥ play as A♠ and K♠. A wild may copy a card in another hand.",
     "同花顺胜对子。本局A、K是癞子。你的黑桃K当作9。赢家的黑桃A、红桃K当作黑桃A、黑桃K。"
     "癞子可以当作别人手里的牌。"),
    (POKER, "Js9h2d AsKsQs", {"wild_ranks": "A K"},
     "A straight flush beats high card. Aces and kings are wild here. "
     "The winner's A♠ and K♠ play as themselves.",
     "同花顺胜高牌。本局A、K是癞子。赢家的黑桃A、黑桃K仍当作它们本身。"),
    ("muflis", "Js9h2d 3s7h6d", {"wild_ranks": "3 7"},
     "Low wins: both hands are high card; 6 beats J. Sevens and threes are wild here. "
     "The winner's 7♥ and 3♠ play as a two and a three.",
     "比小：双方都是高牌，6胜J。本局7、3是癞子。赢家的红桃7、黑桃3当作2、3。"),
    ("lowest_joker", "As9c5d 4d4h8c", {},
     "A trail beats a pair. The lowest card of each hand is wild here. So is any card of that rank "
     "in the same hand. Your 5♦ plays as an ace. The winner's 4♥ and 4♦ play as eights. "
     "Aces are high, so yours is not your lowest card.",
     "三条胜对子。本局每手牌中最小的一张是癞子。同一手牌中与它同点数的牌也是。你的方块5当作A。"
     "赢家的红桃4、方块4当作8。A算大牌，所以你的A不是你手里最小的牌。"),
    # In three aces, the ace is the lowest rank.
    ("lowest_joker", "2c3hAc AdAsAh", {},
     "A trail beats a sequence. The lowest card of each hand is wild here. So is any card of that "
     "rank in the same hand. Your 2♣ plays as itself. The winner's A♠, A♥ and A♦ play as "
     "themselves. Aces are high, so yours is not your lowest card.",
     "三条胜顺子。本局每手牌中最小的一张是癞子。同一手牌中与它同点数的牌也是。"
     "你的梅花2仍当作它本身。赢家的黑桃A、红桃A、方块A仍当作它们本身。"
     "A算大牌，所以你的A不是你手里最小的牌。"),
    ("highest_joker", "Js9c2d 🃏Kh8c", {"jokers": 1},
     "A trail beats a pair. Jokers are wild here. So is the highest other card of each hand. "
     "Your J♠ plays as a nine. The winner's joker and K♥ play as eights.",
     "三条胜对子。本局王是癞子。每手其余的牌中，最大的一张也是癞子。你的黑桃J当作9。"
     "赢家的王、红桃K当作8。"),
    ("brag", "AdKdQd AhKhQh", {"wild_cards": "Ad"},
     "Both hands play as A-K-Q, and the one with fewer wilds wins. A♦ is wild here. "
     "Your A♦ plays as itself. A wild counts as one even where it stays itself.",
     "双方都算作QKA，癞子少者胜。本局方块A是癞子。你的方块A仍当作它本身。"
     "癞子即使当作它本身，也算一张癞子。"),

    # Wilds and the board.
    (TEEN_PATTI, "Qh4d As🃏", COMMUNITY | {"jokers": 1, "board": "Ks Qs"},
     "A pure sequence beats a pair. Jokers are wild here. The winner's joker plays as Q♠. "
     "A wild may copy a card on the board. "
     "Exactly one board card plays: Q♠ in your hand, K♠ in the winner's.",
     "同花顺胜对子。本局王是癞子。赢家的王当作黑桃Q。癞子可以当作公共牌里已有的牌。"
     "公共牌必须用且只用一张：你用黑桃Q，赢家用黑桃K。"),
    (TEEN_PATTI, "9s2d JdJh", COMMUNITY | {"wild_ranks": "7", "board": "7c"},
     "A trail beats a pair. Sevens are wild here. In your hand, 7♣ plays as a nine. "
     "In the winner's hand, 7♣ plays as a jack. Exactly one board card plays: 7♣ in both hands.",
     "三条胜对子。本局7是癞子。你的牌中，梅花7当作9。赢家的牌中，梅花7当作J。"
     "公共牌必须用且只用一张：双方都用梅花7。"),
    (TEEN_PATTI, "9s7d JdJh", COMMUNITY | {"wild_ranks": "J 4", "board": "4c", "dealer": 1},
     "A trail beats a sequence. Jacks and fours are wild here. In your hand, 4♣ plays as an eight. "
     "In the dealer's hand, J♥, J♦ and 4♣ play as aces. "
     "Exactly one board card plays: 4♣ in both hands.",
     "三条胜顺子。本局J、4是癞子。你的牌中，梅花4当作8。庄家的牌中，红桃J、方块J、梅花4当作A。"
     "公共牌必须用且只用一张：双方都用梅花4。"),
    (TEEN_PATTI, "9s9h 9d9c", COMMUNITY | {"wild_ranks": "7", "board": "7c"},
     "Both hands are 9-9-9, so they tie. Sevens are wild here. In your hand, 7♣ plays as a nine. "
     "In the other hand, 7♣ plays as a nine. Exactly one board card plays: 7♣ in both hands. "
     "Suits break no ties here.",
     "双方都是999，打平。本局7是癞子。你的牌中，梅花7当作9。对方的牌中，梅花7当作9。"
     "公共牌必须用且只用一张：双方都用梅花7。本局不比花色。"),

    # 235.
    (ZHAJINHUA, "2h3c5d Js8d4c", {},
     "Both hands are high card; J beats 5. "
     "2-3-5 beats only three of a kind; otherwise it is an ordinary hand.",
     "双方都是单张，J胜5。235只吃豹子，对其他牌只算普通牌。"),
    (ZHAJINHUA, "2h3c5d KsKdKc", {"special_235": "beats_aces"},
     "Three of a kind beats high card. 2-3-5 beats only A-A-A; otherwise it is an ordinary hand.",
     "豹子胜单张。235只吃AAA，对其他牌只算普通牌。"),
    (ZHAJINHUA, "2h3h5h KsKdKc", {},
     "Three of a kind beats a flush. "
     "The rule that 2-3-5 beats three of a kind needs mixed suits and no wild.",
     "豹子胜金花。只有不带癞子的杂色235才吃豹子。"),
    (ZHAJINHUA, "2h3c5d KsKdKc", {"special_235": "off"},
     "Three of a kind beats high card. 2-3-5 does not beat three of a kind under these rules.",
     "豹子胜单张。按规则，235不吃豹子。"),
    (ZHAJINHUA, "2h3c5d KsKd9c", {"special_235": "off"}, "A pair beats high card.", "对子胜单张。"),
    (TEEN_PATTI, "2h3c5d KsKdKc", {}, "A trail beats high card.", "三条胜高牌。"),
    (ZHAJINHUA, "KsKh🃏 2c3d5h", {"jokers": 1},
     DEMOTED % "three of a kind" + " Jokers are wild here. Your joker plays as a king. "
     "A wild becomes the best card, whatever the other hands hold.",
     DEMOTED_ZH + "本局王是癞子。你的王当作K。癞子总是当作最好的牌，不看别人的牌。"),

    # Other games.
    ("closest_to_999", "QsJd8c 8d3hAc", {},
     "The number closest to 999 wins. Tens and court cards count 0, and an ace counts 1.",
     "最接近999者胜。10、J、Q、K算0，A算1。"),
    ("closest_to_999", "8d3h2c QsJd8c", {"lowball": True},
     "Low wins: 800 beats 832. Tens and court cards count 0.",
     "比小：800胜832。10、J、Q、K算0。"),
    ("closest_to_999", "As2d8c 8d3h2c", {},
     "The number closest to 999 wins. An ace counts 1.", "最接近999者胜。A算1。"),
    (TEEN_PATTI, "9s2d JdJh", COMMUNITY | {"board": "9h 9d 4c"},
     "Both hands are pairs; J-J beats 9-9. Exactly one board card plays: 9♥ in both hands.",
     "双方都是对子，对J胜对9。公共牌必须用且只用一张：双方都用红桃9。"),
    (TEEN_PATTI, "9s7d 5d5h", {"hand_size": 2, "from_board": 2, "board": "9h Kd 4c 3s"},
     "A sequence beats a pair. "
     "Exactly two board cards play: K♦ and 9♥ in your hand, 4♣ and 3♠ in the winner's.",
     "顺子胜对子。公共牌必须用且只用两张：你用方块K、红桃9，赢家用梅花4、黑桃3。"),
    ("best_of_four", "KsKd9c9h 4s5h6dJc", {},
     "A sequence beats a pair. Only the best three cards count.", "顺子胜对子。只比最好的三张牌。"),
    ("best_of_four", "KsKdKc9h AsAhAdJc", {},
     "Both hands are trails; A-A-A beats K-K-K.", "双方都是三条，AAA胜KKK。"),
    (TEEN_PATTI, "KdAs2h 3s3d9c", {},
     "A pair beats high card. K-A-2 is not a sequence.", "对子胜高牌。KA2不算顺子。"),
    ("best_of_four", "KdAs2h2c 3s3d9cJh", {},
     "Both hands are pairs; 3-3 beats 2-2. K-A-2 is not a sequence.",
     "双方都是对子，对3胜对2。KA2不算顺子。"),
    (TEEN_PATTI, "Kd🃏2h AsAd9c", {"jokers": 1},
     "Both hands are pairs; A-A beats K-K. Jokers are wild here. Your joker plays as a king. "
     "K-A-2 is not a sequence.",
     "双方都是对子，对A胜对K。本局王是癞子。你的王当作K。KA2不算顺子。"),
    ("poker_time", "As9h5d Ah9s5d", {},
     "The ranks tie, so suits decide, best first: hearts, spades, diamonds and clubs. Both hands "
     "are high card; the ace of hearts beats the ace of spades. Each hand has a deck of its own.",
     "点数相同，比花色，优先顺序是红桃、黑桃、方块、梅花。双方都是杂牌，红桃A胜黑桃A。"
     "每手牌各用一副牌。"),
    (POKER, "Jc9d2s Qd5s3c", {"dealer": 1},
     "Both hands are high card; Q beats J. The dealer qualifies: that takes Q-3-2 or better.",
     "双方都是高牌，Q胜J。庄家够资格（须有Q32或更好的牌）。"),
    ("closest_to_999", "KsQsJs KdQdJd", {"dealer": 1, "dealer_qualifies_with": "number"},
     "Both hands are 000, so they tie. Tens and court cards count 0. "
     "The dealer qualifies: that takes 000 or better.",
     "双方都是000，打平。10、J、Q、K算0。庄家够资格（须有000或更好的牌）。"),
    (POKER, "Jc9d2s Kd5s3c", {"dealer": 1},
     "Both hands are high card; K beats J.", "双方都是高牌，K胜J。"),
]
# fmt: on
