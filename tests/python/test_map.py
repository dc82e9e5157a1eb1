"""Uses the page that `plot` writes, in Chromium."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from support import InFolder, topic_sentences, w2v

HOSTILE = ["</script><script>window.hacked=1</script>", "<img/src/onerror=window.hacked=1>", "<!--"]


def open_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    for flag in [
        *flags.split(),
        "disable-component-update",
        "disable-sync",
        "window-size=1200,800",
    ]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


class Map(InFolder):
    def test_search_click_and_zoom_keep_words_as_text(self):
        names = {f"t0_{number}": word for number, word in enumerate(HOSTILE)}
        corpus = self.write("in", [[names.get(w, w) for w in line] for line in topic_sentences()])
        vectors, page = self.folder / "<b>.vec", self.folder / "map.html"
        w2v("-input", corpus, "-output", vectors, "-sample", "0", "-debug", "0")
        w2v("plot", vectors, "-output", page)
        browser = self.enterContext(open_chromium())
        browser.get(page.as_uri())

        def texts(selector):
            return [found.text for found in browser.find_elements(By.CSS_SELECTOR, selector)]

        self.assertEqual(texts("h1"), ["<b>.vec"])
        search = browser.find_element(By.ID, "search")
        search.send_keys("<")
        self.assertCountEqual(texts("li button"), HOSTILE)
        search.send_keys("/SCRIPT", Keys.ENTER)
        self.assertEqual(texts("h2"), HOSTILE[:1])
        self.assertEqual(texts("li button"), w2v("similar", vectors, HOSTILE[0]).split()[2::2])

        canvas = browser.find_element(By.ID, "map")
        browser.find_element(By.ID, "all").click()
        x, y = browser.execute_script("return onScreen(byWord.get('t3_4'))")
        offset = round(x - canvas.size["width"] / 2), round(y - canvas.size["height"] / 2)
        ActionChains(browser).move_to_element_with_offset(canvas, *offset).click().perform()
        self.assertRegex(texts("h2")[0], "^t3_")
        ActionChains(browser).scroll_from_origin(
            ScrollOrigin.from_element(canvas), 0, -400
        ).perform()
        WebDriverWait(browser, 60).until(lambda _: browser.execute_script("return view.zoom > 1"))

        self.assertIsNone(browser.execute_script("return window.hacked"))
        self.assertEqual(browser.get_log("browser"), [])
