"""No link leads to the Family Board while its skill is turned off."""


def test_an_adults_link_opens_the_settings_instead(make_hub):
    hub = make_hub(skills_off=["board"]).add_family()
    landed = hub.client(None).get(hub.link("Jordan"), follow_redirects=True)
    assert (landed.status_code, landed.url.path) == (200, "/settings")
