// Calls every endpoint through openapi-generator's client, at the OpenAPI server URL.
import * as api from "./index.js";
import {
  cards, invalidShowdown, makeRankOnlyRequest, makeSuitedRequest, oddsRequest, validShowdown,
} from "./requests.js";

function printBatch(endpoint: string, firstValue: unknown, failedItem: api.FailedItem) {
  console.log(endpoint, "batch", firstValue, failedItem.index, failedItem.error.errors[0].kind);
}

async function callEndpoints() {
  const main = new api.MainEndpointsApi();
  const games = new api.RealGamesApi();
  const batches = new api.BatchesApi();
  console.log("health", (await new api.OperationsApi().checkHealth()).status);

  const comparison = await main.compareRankOnly({rankOnlyRequest: makeRankOnlyRequest("3Q9")});
  console.log("rank-only", comparison.code, comparison.winner);
  console.log("suited", (await main.compareSuited(
    {suitedRequest: makeSuitedRequest("SQ SK SA")})).verdict);
  const fullHouse = await main.findFullHouse({fullHouseRequest: {cards, maxSum: 34}});
  console.log("full house", fullHouse.triple, fullHouse.pair);

  const showdown = await games.judgeShowdown(
    {showdownRequest: {...validShowdown, rules: {suitOrder: "SHDC"}}});
  console.log("showdown", showdown.winners[0], showdown.hands[1].category,
    showdown.hands[0].versus?.outcome, showdown.rules?.wildRanks?.length,
      showdown.rules?.suitOrder);
  await games.judgeShowdown({showdownRequest: invalidShowdown}).catch(
    async (error: api.ResponseError) => {
    const problem = api.ProblemFromJSON(await error.response.json());
    console.log("error", problem.status, problem.errors[0].kind);
  });

  const odds = await games.calculateOdds({oddsRequest});
  console.log("odds", odds.win, odds.method);
  const gameList = (await games.listGames()).games;
  console.log("games", gameList.length, gameList[6].id, gameList[6].rules.wildRanks?.length);

  const rankOnlyBatch = await batches.compareRankOnlyBatch(
    {rankOnlyBatchRequest: {items: [makeRankOnlyRequest("3Q9"), makeRankOnlyRequest("ZZZ")]}});
  printBatch("rank-only", rankOnlyBatch.results[0].code, rankOnlyBatch.results[1]);
  const suitedBatch = await batches.compareSuitedBatch(
    {suitedBatchRequest: {items: [makeSuitedRequest("SQ SK SA"), makeSuitedRequest("ZZZ")]}});
  printBatch("suited", suitedBatch.results[0].verdict, suitedBatch.results[1]);
  const fullHouseBatch = await batches.findFullHouseBatch(
    {fullHouseBatchRequest: {items: [{cards, maxSum: 34}, {cards: "ZZZ"}]}});
  printBatch("full house", fullHouseBatch.results[0].triple, fullHouseBatch.results[1]);
  const showdownBatch = await batches.judgeShowdownBatch(
    {showdownBatchRequest: {items: [validShowdown, invalidShowdown]}});
  printBatch("showdown", showdownBatch.results[0].hands?.[1].category, showdownBatch.results[1]);
}

callEndpoints();
