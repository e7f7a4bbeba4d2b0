from consensus_core.rules.text.elements import Elements


def test_a_heading_of_ours_closes_one_that_a_user_left_open():
    html = Elements()
    html.start("h1", {}, raw=True)
    html.start("h2", {})
    assert html.finish() == "<h1></h1><h2></h2>"


def test_a_control_between_cells_waits_for_the_next_cell():
    html = Elements()
    html.start("table", {}, raw=True)
    html.write_control("<input>")
    html.start("td", {}, raw=True)
    html.write("One")
    assert html.finish() == "<table><tr><td><input>One</td></tr></table>"
