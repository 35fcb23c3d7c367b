// Calls every endpoint through openapi-generator's client, at the OpenAPI server URL.
package main

import (
	"context"
	"fmt"

	api "github.com/GIT_USER_ID/GIT_REPO_ID"
)

func must[Result any](result *Result, _ any, err error) *Result {
	if err != nil {
		panic(err)
	}
	return result
}

func makeHand(cards string) api.WrittenHand {
	return api.WrittenHand{String: &cards}
}

func makeFullHouseRequest(cards string) api.FullHouseRequest {
	request := api.NewFullHouseRequest(api.WrittenCards{String: &cards})
	request.SetMaxSum(34)
	return *request
}

func makeShowdownRequest(secondHand string) api.ShowdownRequest {
	rules := api.NewRules()
	rules.SetSuitOrder("SHDC")
	request := api.NewShowdownRequest(api.AK47,
		[]api.WrittenHand{makeHand("Ts Td 3c"), makeHand(secondHand)})
	request.SetRules(*rules)
	request.SetExplain(true)
	return *request
}

func main() {
	client, ctx := api.NewAPIClient(api.NewConfiguration()), context.Background()
	main, games, batches := client.MainEndpointsAPI, client.RealGamesAPI, client.BatchesAPI
	fmt.Println("health", must(client.OperationsAPI.CheckHealth(ctx).Execute()).Status)

	rankOnlyRequest := *api.NewRankOnlyRequest(makeHand("KQ3"), makeHand("3Q9"))
	comparison := must(main.CompareRankOnly(ctx).RankOnlyRequest(rankOnlyRequest).Execute())
	fmt.Println("rank-only", comparison.Code, comparison.GetWinner())
	suitedRequest := *api.NewSuitedRequest(makeHand("HQ HK HA"), makeHand("SQ SK SA"))
	fmt.Println("suited",
		must(main.CompareSuited(ctx).SuitedRequest(suitedRequest).Execute()).Verdict)
	fullHouseRequest := makeFullHouseRequest("6 6 6 8 8 8 5 5 1")
	fullHouse := must(main.FindFullHouse(ctx).FullHouseRequest(fullHouseRequest).Execute())
	fmt.Println("full house", fullHouse.Triple, fullHouse.Pair)

	validShowdown, invalidShowdown := makeShowdownRequest("4d 8h 8c"),
		makeShowdownRequest("Ts 8h 8c")
	showdown := must(games.JudgeShowdown(ctx).ShowdownRequest(validShowdown).Execute())
	fmt.Println("showdown", showdown.Winners[0], showdown.Hands[1].Category,
		showdown.Hands[0].GetVersus().Outcome, len(showdown.Rules.WildRanks),
		showdown.Rules.GetSuitOrder())
	_, _, err := games.JudgeShowdown(ctx).ShowdownRequest(invalidShowdown).Execute()
	problem := err.(*api.GenericOpenAPIError).Model().(api.Problem)
	fmt.Println("error", problem.Status, problem.Errors[0].Kind)

	dealer := api.NewOpponent()
	dealer.SetHand(makeHand("Jd ? ?"))
	dealer.SetDealer(true)
	opponents := []api.OpponentsAnyOfInner{{Opponent: dealer}}
	oddsRequest := api.NewOddsRequest(api.THREE_CARD_POKER, makeHand("6c 3d 2s"))
	oddsRequest.SetOpponents(api.Opponents{ArrayOfOpponentsAnyOfInner: &opponents})
	odds := must(games.CalculateOdds(ctx).OddsRequest(*oddsRequest).Execute())
	fmt.Println("odds", odds.Win, odds.Method)
	gameList := must(games.ListGames(ctx).Execute()).Games
	fmt.Println("games", len(gameList), gameList[6].Id, len(gameList[6].Rules.WildRanks))

	rankOnlyBatch := api.RankOnlyBatchRequest{
		Items: []api.RankOnlyRequest{rankOnlyRequest,
			{Player1: makeHand("KQ3"), Player2: makeHand("ZZZ")}}}
	rankOnlyResults := must(batches.CompareRankOnlyBatch(ctx).RankOnlyBatchRequest(
		rankOnlyBatch).Execute()).Results
	printBatch("rank-only", rankOnlyResults[0].RankOnlyAnswer.Code, rankOnlyResults[1].FailedItem)
	suitedBatch := api.SuitedBatchRequest{
		Items: []api.SuitedRequest{suitedRequest, {A: makeHand("HQ HK HA"), B: makeHand("ZZZ")}}}
	suitedResults := must(batches.CompareSuitedBatch(ctx).SuitedBatchRequest(
		suitedBatch).Execute()).Results
	printBatch("suited", suitedResults[0].SuitedAnswer.Verdict, suitedResults[1].FailedItem)
	fullHouseBatch := api.FullHouseBatchRequest{
		Items: []api.FullHouseRequest{fullHouseRequest, makeFullHouseRequest("ZZZ")}}
	fullHouseResults := must(batches.FindFullHouseBatch(ctx).FullHouseBatchRequest(
		fullHouseBatch).Execute()).Results
	printBatch("full house", fullHouseResults[0].FullHouseAnswer.Triple,
		fullHouseResults[1].FailedItem)
	showdownBatch := api.ShowdownBatchRequest{
		Items: []api.ShowdownRequest{validShowdown, invalidShowdown}}
	showdownResults := must(batches.JudgeShowdownBatch(ctx).ShowdownBatchRequest(
		showdownBatch).Execute()).Results
	printBatch("showdown", showdownResults[0].ShowdownAnswer.Hands[1].Category,
		showdownResults[1].FailedItem)
}

func printBatch(endpoint string, firstValue any, failedItem *api.FailedItem) {
	fmt.Println(endpoint, "batch", firstValue, failedItem.Index, failedItem.Error.Errors[0].Kind)
}
