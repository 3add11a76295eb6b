import pytest
from account import Account


def test_a_deposit_adds():
    account = Account()
    account.deposit(30)
    assert account.balance == 30


@pytest.mark.parametrize(("amount", "left"), [(20, 30), (50, 0)])
def test_a_withdrawal_takes(amount, left):
    account = Account()
    account.deposit(50)
    account.withdraw(amount)
    assert account.balance == left


def test_too_large_a_withdrawal_is_refused():
    account = Account()
    with pytest.raises(ValueError):
        account.withdraw(1)
    assert account.balance == 0
