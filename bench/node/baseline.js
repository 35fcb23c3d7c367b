// The Node.js baseline: Fastify, with request and response schemas, over teenpattisolver.
// The options --metrics and --access-log monitor it as the service is monitored.
const fastify = require("fastify");
const solver = require("teenpattisolver");

const hasAccessLog = process.argv.includes("--access-log");
const app = fastify({
  bodyLimit: 2 * 2 ** 20,  // This is the service's limit.
  // Fastify's own request log has two lines for each request, so a hook replaces it.
  ...hasAccessLog &&
    {logger: true, logController: new fastify.LogController({disableRequestLogging: true})},
});
if (hasAccessLog) {
  app.addHook("onResponse", (request, reply, done) => {
    const {ip: client, method, url: path} = request;
    request.log.info({client, method, path, status: reply.statusCode}, "request completed");
    done();
  });
}
if (process.argv.includes("--metrics")) {
  app.register(require("fastify-metrics"), {
    defaultMetrics: {enabled: false},
    routeMetrics: {enabled: {histogram: true, summary: false}, registeredRoutesOnly: false},
  });
}

const stringSchema = {type: "string"};
const integerSchema = {type: "integer"};
const buildObjectSchema = (properties, required = []) => ({type: "object", properties, required});
const buildArraySchema = items => ({type: "array", items});

const parseCards = hand => hand.match(/\S\S/g);
const scorersByGame = {
  teen_patti: (cards, wildRank) =>
    wildRank ? solver.scoreHandsJoker(cards, `${wildRank}s`) : solver.scoreHandsNormal(cards),
  muflis: cards => solver.scoreHandsLowest(cards),
  ak47: cards => solver.scoreHandsJokers(cards, ["As", "Ks", "4s", "7s"]),
  best_of_four: cards => solver.scoreHandsFour(cards),
};

app.post("/compare", {
  schema: {
    body: buildObjectSchema({a: stringSchema, b: stringSchema}, ["a", "b"]),
    response: {
      200: buildObjectSchema(
        {winner: {type: ["string", "null"]}, a: stringSchema, b: stringSchema}),
    },
  },
}, async ({body}) => {
  const [a, b] = [body.a, body.b].map(hand => solver.scoreHandsNormal(parseCards(hand)));
  return {winner: a.score > b.score ? "a" : b.score > a.score ? "b" : null, a: a.name, b: b.name};
});

const showdownRequestSchema = buildObjectSchema({
  game: stringSchema,
  hands: buildArraySchema(stringSchema),
  rules: buildObjectSchema({wild_ranks: buildArraySchema(stringSchema)}),
}, ["game", "hands"]);
const showdownResultSchema = buildObjectSchema({
  winners: buildArraySchema(integerSchema),
  hands: buildArraySchema(
    buildObjectSchema({name: stringSchema, desc: stringSchema, score: integerSchema})),
});

function evaluateShowdown(request) {
  const scoreHand = scorersByGame[request.game];
  const hands = request.hands.map(
    hand => scoreHand(parseCards(hand), request.rules?.wild_ranks[0]));
  const bestScore = Math.max(...hands.map(hand => hand.score));
  const winners = hands.flatMap((hand, seatIndex) => hand.score === bestScore ? [seatIndex] : []);
  return {winners, hands};
}

app.post("/showdown", {
  schema: {body: showdownRequestSchema, response: {200: showdownResultSchema}},
}, async ({body}) => evaluateShowdown(body));

app.post("/showdown/batch", {
  schema: {
    body: buildObjectSchema(
      {items: {...buildArraySchema(showdownRequestSchema), maxItems: 10_000}}, ["items"]),
    response: {200: buildObjectSchema({results: buildArraySchema(showdownResultSchema)})},
  },
}, async ({body}) => ({results: body.items.map(evaluateShowdown)}));

app.get("/healthz", async () => "ok");
app.listen({host: "127.0.0.1", port: Number(process.env.PORT)});
