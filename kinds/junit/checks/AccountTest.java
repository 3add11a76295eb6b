import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class AccountTest {
    private final Account account = new Account();

    @Test
    void aDepositAdds() {
        account.deposit(30);
        assertEquals(30, account.balance());
    }

    @Test
    void aWithdrawalTakesNoMoreThanThereIs() {
        account.deposit(50);
        account.withdraw(20);
        assertThrows(IllegalArgumentException.class, () -> account.withdraw(31));
        assertEquals(30, account.balance());
    }
}
