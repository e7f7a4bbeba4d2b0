from consensus_core.rules.plans.pictures import PictureFile, digest

SVG = b"""<svg xmlns="http://www.w3.org/2000/svg"><text id="word" y="20">drawn</text>
<image href="/api/health" width="9" height="9"/>
<script>document.getElementById("word").textContent = "ran"</script></svg>"""


def test_an_svg_that_is_opened_in_a_tab_runs_nothing_and_fetches_nothing(me, page):
    pictures = [PictureFile.of("a.svg", SVG)]
    plan = me.submit(project="Default", key="k", text="![A](a.svg)", pictures=pictures).id
    answered = []
    page.on("response", lambda response: answered.append(response.url))
    page.goto(f"/api/plans/{plan}/pictures/{digest(SVG)}/file")
    assert page.locator("#word").text_content() == "drawn"
    assert [url for url in answered if url.endswith("/api/health")] == []
