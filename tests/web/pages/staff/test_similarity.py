from playwright.sync_api import expect

from tests.fixtures.browser import fits_the_screen
from tests.fixtures.similarity import copy_of, hand_in, own_work

PAGE = "/courses/lab/staff/assignments/samotnik/similarity"


def test_a_ta_compares_the_class_reads_a_pair_and_dismisses_it(site, browse, grading):
    hand_in(site, "student1", own_work(0, 200))
    hand_in(site, "student2", copy_of(own_work(0, 200)))
    for seed in range(1, 4):
        site.add(f"own{seed}")
        hand_in(site, f"own{seed}", own_work(seed, 200))
    page = browse("ta1")
    page.goto(PAGE)
    page.get_by_role("button", name="Compare the programs").click()
    expect(page.get_by_text("waits for a worker")).to_be_visible()
    grading()
    standing_out = page.get_by_role("row").filter(has_text="stands out")
    expect(standing_out).to_have_count(1)
    expect(page.get_by_text("evidence, not proof")).to_be_visible()

    standing_out.get_by_role("link", name="Side by side").click()
    ours, theirs = (page.locator(".sides > section").nth(side) for side in (0, 1))
    expect(ours).to_contain_text("uploaded first")
    last = theirs.locator(".links a").last
    expect(last).not_to_be_in_viewport()
    page.locator(last.get_attribute("href")).click()
    expect(last).to_be_in_viewport()
    page.set_viewport_size({"width": 360, "height": 700})
    assert fits_the_screen(page)

    page.get_by_label("Note for staff").fill("They work as a <team>.")
    page.get_by_role("button", name="Dismiss the pair").click()
    expect(page.get_by_text("No pair here stands out")).to_be_visible()
    page.get_by_label("Pairs", exact=True).first.select_option("dismissed")
    expect(page.get_by_text("They work as a <team>.")).to_be_visible()
    assert fits_the_screen(page)
