import java.util.List;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

/** Calls every endpoint through openapi-generator's client, at the OpenAPI server URL. */
public class Call {
    static WrittenHand makeHand(String cards) {
        return new WrittenHand(cards);
    }

    static RankOnlyRequest makeRankOnlyRequest(String secondHand) {
        return new RankOnlyRequest().player1(makeHand("KQ3")).player2(makeHand(secondHand));
    }

    static SuitedRequest makeSuitedRequest(String secondHand) {
        return new SuitedRequest().a(makeHand("HQ HK HA")).b(makeHand(secondHand));
    }

    static FullHouseRequest makeFullHouseRequest(String cards) {
        return new FullHouseRequest().cards(new WrittenCards(cards)).maxSum(34);
    }

    static ShowdownRequest makeShowdownRequest(String secondHand) {
        return new ShowdownRequest().game(GameId.AK47).hands(
            List.of(makeHand("Ts Td 3c"), makeHand(secondHand)))
            .rules(new Rules().suitOrder("SHDC")).explain(true);
    }

    static void printValues(Object... values) {
        System.out.println(String.join(" ",
            List.of(values).stream().map(String::valueOf).toList()));
    }

    static void printBatch(String endpoint, Object firstValue, FailedItem failedItem) {
        printValues(endpoint, "batch", firstValue, failedItem.getIndex(),
            failedItem.getError().getErrors().get(0).getKind());
    }

    public static void main(String[] arguments) throws Exception {
        var main = new MainEndpointsApi();
        var games = new RealGamesApi();
        var batches = new BatchesApi();
        printValues("health", new OperationsApi().checkHealth().getStatus());

        var comparison = main.compareRankOnly(makeRankOnlyRequest("3Q9"));
        printValues("rank-only", comparison.getCode(), comparison.getWinner());
        printValues("suited", main.compareSuited(makeSuitedRequest("SQ SK SA")).getVerdict());
        var fullHouseRequest = makeFullHouseRequest("6 6 6 8 8 8 5 5 1");
        var fullHouse = main.findFullHouse(fullHouseRequest);
        printValues("full house", fullHouse.getTriple(), fullHouse.getPair());

        var validShowdown = makeShowdownRequest("4d 8h 8c");
        var invalidShowdown = makeShowdownRequest("Ts 8h 8c");
        var showdown = games.judgeShowdown(validShowdown);
        printValues("showdown", showdown.getWinners().get(0),
            showdown.getHands().get(1).getCategory(),
            showdown.getHands().get(0).getVersus().getOutcome(),
            showdown.getRules().getWildRanks().size(), showdown.getRules().getSuitOrder());
        try {
            games.judgeShowdown(invalidShowdown);
        } catch (ApiException error) {
            var problem = Problem.fromJson(error.getResponseBody());
            printValues("error", problem.getStatus(), problem.getErrors().get(0).getKind());
        }

        var dealer = new OpponentsAnyOfInner(new Opponent().hand(makeHand("Jd ? ?")).dealer(true));
        var odds = games.calculateOdds(new OddsRequest().game(GameId.THREE_CARD_POKER)
            .hand(makeHand("6c 3d 2s")).opponents(new Opponents(List.of(dealer))));
        printValues("odds", odds.getWin(), odds.getMethod());
        var gameList = games.listGames().getGames();
        printValues("games", gameList.size(), gameList.get(6).getId(),
            gameList.get(6).getRules().getWildRanks().size());

        var rankOnlyResults = batches.compareRankOnlyBatch(
            new RankOnlyBatchRequest().items(
                List.of(makeRankOnlyRequest("3Q9"), makeRankOnlyRequest("ZZZ")))).getResults();
        printBatch("rank-only", rankOnlyResults.get(0).getRankOnlyAnswer().getCode(),
            rankOnlyResults.get(1).getFailedItem());
        var suitedResults = batches.compareSuitedBatch(
            new SuitedBatchRequest().items(
                List.of(makeSuitedRequest("SQ SK SA"), makeSuitedRequest("ZZZ")))).getResults();
        printBatch("suited", suitedResults.get(0).getSuitedAnswer().getVerdict(),
            suitedResults.get(1).getFailedItem());
        var fullHouseResults = batches.findFullHouseBatch(
            new FullHouseBatchRequest().items(
                List.of(fullHouseRequest, makeFullHouseRequest("ZZZ")))).getResults();
        printBatch("full house", fullHouseResults.get(0).getFullHouseAnswer().getTriple(),
            fullHouseResults.get(1).getFailedItem());
        var showdownResults = batches.judgeShowdownBatch(
            new ShowdownBatchRequest().items(List.of(validShowdown, invalidShowdown))).getResults();
        printBatch("showdown",
            showdownResults.get(0).getShowdownAnswer().getHands().get(1).getCategory(),
            showdownResults.get(1).getFailedItem());
        System.exit(0);  // OkHttp's idle threads would otherwise delay the exit.
    }
}
