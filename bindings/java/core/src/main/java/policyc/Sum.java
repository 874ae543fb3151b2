package policyc;

import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value of type {@code money} that a guard gives out. Hosts give one as text, such as {@code "19.99 USD"}, and
 * {@code nothing} and {@code unlimited} are texts both ways. Immutable.
 */
public final class Sum {
    /** A sum that could not be read wholly. It may be of any size. */
    public static final Sum UNKNOWN = new Sum();

    private final @Nullable BigDecimal amount;
    private final @Nullable String currency;

    private Sum() {
        amount = null;
        currency = null;
    }

    Sum(Unpacker in) {
        amount = new BigDecimal(in.text());
        currency = in.text();
    }

    /** Whether it has an amount and a currency. */
    public boolean isKnown() {
        return amount != null;
    }

    /** How much it is; null if that is unknown. */
    public @Nullable BigDecimal getAmount() {
        return amount;
    }

    /** An ISO 4217 code, or a sign that leaves it open, as {@code $} does; null if the sum is unknown. */
    public @Nullable String getCurrency() {
        return currency;
    }

    @Override
    public String toString() {
        return amount == null ? "unknown" : amount.toPlainString() + " " + currency;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Sum)) {
            return false;
        }
        Sum that = (Sum) other;
        return Objects.equals(amount, that.amount) && Objects.equals(currency, that.currency);
    }

    @Override
    public int hashCode() {
        return Objects.hash(amount, currency);
    }
}
