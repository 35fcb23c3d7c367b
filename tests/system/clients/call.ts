// Calls every endpoint through openapi-typescript's types. The test appends the examples.
import createClient from "openapi-fetch";
import {
  cards, invalidShowdown, makeRankOnlyRequest, makeSuitedRequest, oddsRequest, validShowdown,
} from "./requests.js";
import type {components, paths} from "./schema.js";

declare const process: {argv: string[]};
type FailedItem = components["schemas"]["FailedItem"];
const client = createClient<paths>({baseUrl: process.argv[2]});

function printBatch(endpoint: string, firstValue: unknown, failedItem: object | FailedItem) {
  if ("error" in failedItem) {
    console.log(endpoint, "batch", firstValue, failedItem.index, failedItem.error.errors[0].kind);
  }
}

console.log("health", (await client.GET("/healthz")).data?.status);
const comparison = await client.POST("/v1/compare/rank-only", {body: makeRankOnlyRequest("3Q9")});
console.log("rank-only", comparison.data?.code, comparison.data?.winner);
const suited = await client.POST("/v1/compare/suited", {body: makeSuitedRequest("SQ SK SA")});
console.log("suited", suited.data?.verdict);
const fullHouse = await client.POST("/v1/full-house", {body: {cards, max_sum: 34}});
console.log("full house", fullHouse.data?.triple, fullHouse.data?.pair);

const showdownResponse = await client.POST("/v1/showdown",
  {body: {...validShowdown, rules: {suit_order: "SHDC"}}});
const showdown = showdownResponse.data!;
console.log("showdown", showdown.winners[0], showdown.hands[1].category,
  showdown.hands[0].versus?.outcome, showdown.rules?.wild_ranks?.length,
    showdown.rules?.suit_order);
const {error} = await client.POST("/v1/showdown", {body: invalidShowdown});
console.log("error", error?.status, error?.errors[0].kind);

const odds = await client.POST("/v1/odds", {body: oddsRequest});
console.log("odds", odds.data?.win, odds.data?.method);
const gameList = (await client.GET("/v1/games")).data!.games;
console.log("games", gameList.length, gameList[6].id, gameList[6].rules.wild_ranks?.length);

const rankOnlyResults = (await client.POST("/v1/compare/rank-only/batch",
  {body: {items: [makeRankOnlyRequest("3Q9"), makeRankOnlyRequest("ZZZ")]}})).data!.results;
printBatch("rank-only", "code" in rankOnlyResults[0] && rankOnlyResults[0].code,
  rankOnlyResults[1]);
const suitedResults = (await client.POST("/v1/compare/suited/batch",
  {body: {items: [makeSuitedRequest("SQ SK SA"), makeSuitedRequest("ZZZ")]}})).data!.results;
printBatch("suited", "verdict" in suitedResults[0] && suitedResults[0].verdict, suitedResults[1]);
const fullHouseResults = (await client.POST("/v1/full-house/batch",
  {body: {items: [{cards, max_sum: 34}, {cards: "ZZZ"}]}})).data!.results;
printBatch("full house", "triple" in fullHouseResults[0] && fullHouseResults[0].triple,
  fullHouseResults[1]);
const showdownResults = (await client.POST("/v1/showdown/batch",
  {body: {items: [validShowdown, invalidShowdown]}})).data!.results;
printBatch("showdown", "winners" in showdownResults[0] && showdownResults[0].hands[1].category,
  showdownResults[1]);
