// Requests for both TypeScript clients. Field names with underscores differ between the clients,
// so each client adds those fields itself.
export const makeRankOnlyRequest = (player2: string) => ({player1: "KQ3", player2});
export const makeSuitedRequest = (b: string) => ({a: "HQ HK HA", b});
export const cards = "6 6 6 8 8 8 5 5 1";
export const validShowdown = {game: "ak47" as const, hands: ["Ts Td 3c", "4d 8h 8c"],
  explain: true};
export const invalidShowdown = {...validShowdown, hands: ["Ts Td 3c", "Ts 8h 8c"]};
export const oddsRequest = {
  game: "three_card_poker" as const,
  hand: "6c 3d 2s",
  opponents: [{hand: "Jd ? ?", dealer: true}],
};
