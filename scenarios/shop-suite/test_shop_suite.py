"""Plays csharp/Samples~/Shop with the rules, selectors and parts of this folder."""

import pytest


@pytest.mark.parametrize("item", ["Bread", "Tent"])
def test_a_purchase_costs_its_price(game, item):
    coins, buy = game.use("coins"), game.use("buy", item=item)
    buy.scroll_to()
    left = coins.number() - game.use("price", item=item).number()
    buy.click()
    game.expect({"gone": "ConfirmDialog"})
    assert coins.number() == left


def test_a_restart_refills_the_purse(game):
    game.run_file("_parts/buy.yaml", vars={"item": "Torch"})
    game.restart()
    assert game.use("coins").text() == "1,200"


@pytest.mark.statebridge(rules_off=["confirm"])
def test_the_dialog_names_the_price(game):
    game.use("buy", item="Bread").click()
    assert game.locator("ConfirmDialog//Question").text() == "Buy Bread for 20 coins?"
    game.click("CancelButton")


def test_two_customers_have_a_purse_each(launch_game):
    first, second = launch_game(), launch_game()
    first.run_file("_parts/buy.yaml", vars={"item": "Rope"})
    assert [game.use("coins").number() for game in (first, second)] == [1140, 1200]
