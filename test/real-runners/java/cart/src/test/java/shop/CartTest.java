package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CartTest {
    @Test
    void total() {
        assertEquals(3, Prices.total(1, 2), "two items");
    }

    @Test
    void totalOfNothing() {}

    @ParameterizedTest
    @ValueSource(ints = {1, 0})
    void sizes(int size) {
        assertEquals(0, size);
    }

    @Test
    @Disabled("not today")
    void waits() {}

    @Nested
    class WhenEmpty {
        @Test
        void isFree() {
            assertEquals(0, Prices.total(0, 0));
        }
    }
}
