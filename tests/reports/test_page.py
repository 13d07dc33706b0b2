"""The HTML page, in Chromium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from reinflect.core.files import bundled

pytestmark = pytest.mark.slow

MARKUP = "</script><b onclick='x'>50%_x</b>"
ERRORS = f"purta\tV;1;SG\tport\tpurtez\nțară\tN;PL\tțări\t{MARKUP}\n"


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = ["headless", "disable-gpu", "disable-quic", "disable-background-networking", "disable-component-update"]
    for flag in flags + ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


@pytest.fixture
def page(browser, cli, add_run, tmp_path):
    curve = [{"step": 10, "loss": 2.0, "dev_accuracy": 40}, {"step": 20, "loss": 1.0, "dev_accuracy": 70}]
    slots = {"N;PL": {"items": 10, "accuracy": 90}, "<i>": {"items": 10, "accuracy": 50}}
    add_run("conll2018/romanian/low", 9.5, errors=ERRORS, scores={"by_slot": slots}, details={"curves": [curve] * 2})
    add_run("conll2018/spanish/low", 100, errors="regar\tV;1;SG\triego\trego\n" * 1003)
    add_run("conll2018/german/low", 55)
    add_run("conll2018/arabic/low", 30, system=r"$\x$" + MARKUP)
    add_run("conll2018/german/high", 90)
    assert cli("leaderboard", tmp_path / "runs").status == 0
    browser.get((tmp_path / "runs/leaderboard/leaderboard.html").as_uri())
    yield browser
    assert browser.get_log("browser") == []


def column(table, number):
    return [cell.text for cell in table.find_elements(By.CSS_SELECTOR, f"td:nth-child({number})")]


def test_columns_sort_as_numbers_with_empty_cells_last(page):
    table = page.find_element(By.XPATH, "//h3[.='conll2018, low, by language']/following::table")
    heading = table.find_element(By.XPATH, ".//button[.='transducer']")
    heading.click()
    assert column(table, 1) == ["spanish", "german", "romanian", "arabic"]
    heading.click()
    assert column(table, 1) == ["romanian", "german", "spanish", "arabic"]


def test_the_projects_page_opens_on_a_summary_that_fits_a_laptops_screen(browser):
    browser.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride", {"width": 1366, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    )
    browser.get((bundled("leaderboards") / "leaderboard.html").as_uri())
    summary = browser.find_element(By.ID, "summary")
    assert "conll2018, low" in summary.text
    assert summary.rect["y"] + summary.rect["height"] <= 700
    table, frame = summary.find_element(By.TAG_NAME, "table"), summary.find_element(By.CLASS_NAME, "scroll")
    assert table.rect["height"] <= frame.rect["height"] + 1 and table.rect["width"] <= frame.rect["width"] + 1


def test_a_run_shows_its_curves_worst_slots_and_searchable_errors(page):
    runs = Select(page.find_element(By.ID, "run"))
    runs.select_by_visible_text("conll2018/romanian/low, transducer, seed 1")
    assert len(page.find_elements(By.CSS_SELECTOR, "#curves polyline")) == 4
    assert column(page.find_element(By.ID, "slots"), 1) == ["<i>", "N;PL"]
    errors, search = page.find_element(By.ID, "errors"), page.find_element(By.ID, "search")
    assert column(errors, 4) == ["purtez", MARKUP]
    search.send_keys("PORT 1;sg")
    assert column(errors, 1) == ["purta"]
    runs.select_by_visible_text("conll2018/spanish/low, transducer, seed 1")
    assert page.find_element(By.ID, "count").text == "0 of 1000; 3 more are in errors.tsv"
    assert page.find_elements(By.CSS_SELECTOR, "#curves svg") == []


def test_the_page_stands_alone_and_names_stay_text(page):
    assert page.execute_script("return [...document.images].map(image => image.naturalWidth > 0)") == [True, True]
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert page.find_elements(By.CSS_SELECTOR, "b, i") == []
    assert MARKUP in page.find_element(By.XPATH, "//h3[.='conll2018, low']/following::table").text
