"""Tests of the Swagger UI page, in Chromium."""

import json
import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.utils.client import EXAMPLES, ODDS_PATH, SHOWDOWN_PATH, SUITED_PATH, VALID_REQUESTS
from tests.utils.proxy import run_proxy
from tests.utils.server import run_server

DOCUMENTED_STATUSES = ["200", "400", "408", "413", "415", "422", "503"]
PHONE_VIEWPORT = {"width": 390, "height": 800}
# These flags stop Chromium's own network traffic.
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        yield browser.new_page()
        browser.close()


def expand_operation(page, path):
    operation = page.locator(".opblock", has=page.locator(f'[data-path="{path}"]'))
    operation.locator(".opblock-summary-control").click()
    return operation


def execute_operation(operation):
    """Click Execute, and return the JSON response that the page displays."""
    operation.get_by_role("button", name="Execute").click()
    response_element = operation.locator(".live-responses-table .highlight-code pre")
    expect(response_element).to_be_visible(timeout=20_000)
    return json.loads(response_element.text_content())


@pytest.mark.parametrize("use_proxy", [False, True], ids=["direct", "proxy_prefix"])
def test_docs_page_executes_default_examples_without_external_requests(page, server, use_proxy):
    first_examples = {example["path"]: example for example in reversed(EXAMPLES.values())}
    with run_proxy(server.port, server.port) as proxy_url:
        url = proxy_url if use_proxy else server.url
        requested_urls = []
        page.on("request", lambda request: requested_urls.append(request.url))
        page.goto(f"{url}/")
        for path, example in first_examples.items():
            operation = expand_operation(page, path)
            assert execute_operation(operation) == example["response"]
            operation.locator(".opblock-summary-control").click()
        assert httpx.get(f"{url}/openapi.json").json()["servers"][0]["url"] == url
    assert [link for link in requested_urls if not link.startswith((f"{url}/", "data:"))] == []


def test_docs_page_executes_selected_example_and_labels_sample_response(page, server):
    example = EXAMPLES["suited/12-ranks-first"]
    page.goto(f"{server.url}/docs")
    operation = expand_operation(page, SUITED_PATH)
    operation.locator(".opblock-section-request-body select").last.select_option(
        label=example["summary"]
    )
    assert execute_operation(operation) == example["response"]
    response_rows = operation.locator("tr.response[data-code]")
    assert [row.get_attribute("data-code") for row in response_rows.all()] == DOCUMENTED_STATUSES
    expect(response_rows.first).to_contain_text(
        f"Example response for {json.dumps(VALID_REQUESTS[SUITED_PATH])}"
    )


def test_docs_page_shows_showdown_reason_without_scroll_box(page, server):
    page.goto(f"{server.url}/docs")
    operation = expand_operation(page, SHOWDOWN_PATH)
    assert execute_operation(operation)["reason"]
    response_element = operation.locator(".live-responses-table .highlight-code pre")
    assert response_element.bounding_box()["height"] > 400
    assert response_element.evaluate("element => element.scrollHeight <= element.clientHeight")


def test_docs_page_displays_largest_batch(page, server):
    page.goto(f"{server.url}/docs")
    operation = expand_operation(page, f"{SHOWDOWN_PATH}/batch")
    operation.locator("textarea").fill(
        json.dumps({"items": [VALID_REQUESTS[SHOWDOWN_PATH]] * 10_000})
    )
    assert execute_operation(operation) == {
        "results": [EXAMPLES["showdown/00-three-seats"]["response"]] * 10_000
    }


def test_docs_page_sample_response_fills_phone_viewport(page, server):
    page.set_viewport_size(PHONE_VIEWPORT)
    page.goto(f"{server.url}/docs")
    example = expand_operation(page, SHOWDOWN_PATH).locator("tr.response pre").first
    assert example.bounding_box()["width"] > 330
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_VIEWPORT["width"]


@pytest.mark.parametrize("item_count", [2, 500])
def test_docs_page_downloads_batch_as_json(page, server, item_count):
    page.goto(f"{server.url}/docs")
    operation = expand_operation(page, f"{SHOWDOWN_PATH}/batch")
    operation.locator("textarea").fill(
        json.dumps({"items": [VALID_REQUESTS[SHOWDOWN_PATH]] * item_count})
    )
    expected = execute_operation(operation)
    with page.expect_download() as download:
        operation.get_by_text("Download").click()
    assert download.value.suggested_filename.endswith(".json")
    assert json.loads(download.value.path().read_bytes()) == expected


def test_docs_page_documents_status_of_invalid_json(page, server):
    page.goto(f"{server.url}/docs")
    operation = expand_operation(page, SUITED_PATH)
    operation.locator("textarea").fill(json.dumps(VALID_REQUESTS[SUITED_PATH])[:-1] + ",}")
    assert "trailing comma" in execute_operation(operation)["detail"]
    expect(operation).not_to_contain_text("Undocumented")


def test_docs_page_schema_descriptions_fit_phone_viewport(page, server):
    page.set_viewport_size(PHONE_VIEWPORT)
    page.goto(f"{server.url}/docs")
    operation = expand_operation(page, SHOWDOWN_PATH)
    for _ in range(2):  # Open the Schema tabs of the request and the response.
        operation.locator(".tabitem:not(.active)").get_by_text("Schema").first.click()
    expect(operation.locator(".model-box")).to_have_count(2)
    descriptions = operation.locator(".json-schema-2020-12-keyword--description")
    # Find and click in one step, because a button can be replaced while its parent expands.
    click_first_script = "buttons => { buttons[0]?.click(); return buttons.length }"
    for _ in range(200):
        if not operation.get_by_text("Expand all").evaluate_all(click_first_script):
            break
        page.wait_for_timeout(100)
    expect(operation.get_by_text("Expand all")).to_have_count(0)
    expect(descriptions.nth(40)).to_be_attached()
    boxes = descriptions.evaluate_all(
        "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"
    )
    assert max(box["right"] for box in boxes) <= PHONE_VIEWPORT["width"]
    assert min(box["width"] for box in boxes) > 200


@pytest.mark.parametrize(
    "route_handler",
    [lambda route: route.abort(), lambda route: route.fulfill(status=502)],
    ids=["network_error", "status_502"],
)
def test_docs_page_reports_openapi_load_failure(page, server, route_handler):
    page.route("**/openapi.json", route_handler)
    page.goto(f"{server.url}/docs")
    expect(page.get_by_role("alert")).to_contain_text("could not load openapi.json")


def test_docs_page_shows_authorize_only_with_api_keys_and_sends_key(page, server):
    page.goto(f"{server.url}/docs")
    expand_operation(page, SUITED_PATH)
    expect(page.locator(".scheme-container")).to_be_hidden()
    expect(page.locator(".info")).not_to_contain_text("Authorize")
    with run_server(env={"CARD_REFEREE_API_KEYS": "valid-key"}) as protected_server:
        page.goto(f"{protected_server.url}/docs")
        expect(page.locator(".info")).to_contain_text("Press Authorize, and paste the key")
        operation = expand_operation(page, SUITED_PATH)
        assert execute_operation(operation)["status"] == 401
        expect(operation).not_to_contain_text("Undocumented")
        operation.get_by_role("button", name="Clear").click()
        page.locator(".scheme-container").get_by_role("button", name="Authorize").click()
        page.locator(".modal-ux input").fill("valid-key")
        page.locator(".modal-ux .authorize").click()
        page.locator(".modal-ux .btn-done").click()
        assert execute_operation(operation)["winner"] == "a"


@pytest.mark.parametrize("delayed_file", ["openapi.json", "swagger-ui.css", "swagger-ui-bundle.js"])
def test_docs_page_shows_loading_message(page, server, delayed_file):
    pending_routes = []
    page.route(f"**/{delayed_file}", lambda route: pending_routes.append(route))
    with page.expect_request(f"**/{delayed_file}"):
        page.goto(f"{server.url}/docs", wait_until="commit")
    expect(page.get_by_text("Loading Card Referee")).to_be_visible()
    pending_routes[0].continue_()
    expect(page.locator(".opblock").first).to_be_visible()
    expect(page.get_by_text("Loading Card Referee")).to_have_count(0)


def test_docs_page_displays_large_seed_without_rounding(page, server):
    page.goto(f"{server.url}/docs")
    operation = expand_operation(page, ODDS_PATH)
    operation.locator("textarea").fill(
        json.dumps(VALID_REQUESTS[ODDS_PATH] | {"opponents": 5, "seed": 2**64 - 1})
    )
    assert execute_operation(operation)["seed"] == 2**64 - 1


def test_docs_page_buttons_do_not_overlap_response_on_phone(page, server):
    page.set_viewport_size(PHONE_VIEWPORT)
    page.goto(f"{server.url}/docs")
    operation = expand_operation(page, SUITED_PATH)
    execute_operation(operation)
    response_element = operation.locator(".live-responses-table .highlight-code")
    text_box = response_element.locator("pre").bounding_box()
    for button_selector in (".copy-to-clipboard", ".download-contents"):
        assert (
            response_element.locator(button_selector).bounding_box()["y"]
            >= text_box["y"] + text_box["height"]
        )


def test_docs_page_schema_list_fits_phone_viewport(page, server):
    page.set_viewport_size(PHONE_VIEWPORT)
    page.goto(f"{server.url}/docs")
    models = page.locator("section.models")
    models.locator(".models-control").click()
    for name in ("OddsRequest", "ShowdownBatchAnswer", "ShowdownRequest"):
        models.locator("article", has_text=name).first.get_by_text("Expand all").first.click()
    expect(models.locator(".json-schema-2020-12-keyword--description").nth(40)).to_be_attached()
    right_edge_script = (
        "nodes => Math.max(...nodes.map(node => node.getBoundingClientRect().right))"
    )
    assert models.locator("*").evaluate_all(right_edge_script) <= PHONE_VIEWPORT["width"]
