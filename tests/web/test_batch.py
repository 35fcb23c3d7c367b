import random

import pytest

from tests.utils import reference
from tests.utils.client import (
    EXAMPLES,
    FULL_HOUSE_PATH,
    RANK_ONLY_PATH,
    SHOWDOWN_PATH,
    SUITED_PATH,
    get_first_validation_error,
    post_json,
    send_request,
)


@pytest.mark.parametrize("path", [RANK_ONLY_PATH, SUITED_PATH, FULL_HOUSE_PATH, SHOWDOWN_PATH])
def test_batch_results_match_single_endpoint(path):
    items = [
        example["request"]
        for example in EXAMPLES.values()
        if example["path"] == path and "request" in example
    ]
    items[1:1] = [7, "KQ3", [], {}, True]
    single_responses = [send_request("POST", path, json=item) for item in items]
    expected = [
        response.json() if response.is_success else {"index": index, "error": response.json()}
        for index, response in enumerate(single_responses)
    ]
    assert post_json(f"{path}/batch", items=items).json() == {"results": expected}
    assert post_json(f"{path}/batch", items=[]).json() == {"results": []}


def test_batch_of_max_size_keeps_order_and_indexes_failed_items():
    rng, rules = random.Random(1), reference.GAMES["brag"]
    deals = [reference.deal_hands(rng, rules, 2)[0] for _ in range(100)]
    items = [{"game": "brag", "hands": hands} for hands in deals[:99]] + [{}]
    results = post_json(f"{SHOWDOWN_PATH}/batch", items=items * 100).json()["results"]
    actual = [
        [seat["place"] for seat in result["hands"]] for result in results if "hands" in result
    ]
    expected = [reference.compute_places(hands, rules) for hands in deals[:99]] * 100
    assert actual == expected
    assert [result["index"] for result in results[99::100]] == [*range(99, 10_000, 100)]


@pytest.mark.parametrize("items", [[{}] * 10_001, {}, None], ids=["10,001", "object", "null"])
def test_batch_rejects_oversized_or_non_list_items(items):
    assert get_first_validation_error(post_json(f"{SUITED_PATH}/batch", items=items)) == (
        "invalid_field",
        "#/items",
    )
