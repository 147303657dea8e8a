package dev.onsager.properties;

import dev.onsager.engine.result.Storage;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Provide;

/** The generators that the property classes share. */
abstract class Generated {
    @Provide
    Arbitrary<Storage> storage() {
        return Arbitraries.of(Storage.STORED, Storage.STREAMED, Storage.LAZY);
    }

    @Provide
    Arbitrary<Method> smooth() {
        return Method.upTo(Method.Shape.SOFTPLUS);
    }

    @Provide
    Arbitrary<Method> lipschitz() {
        return Method.upTo(Method.Shape.CENTRED_ABS);
    }

    @Provide
    Arbitrary<Method> any() {
        return Method.upTo(Method.Shape.MIX_OF_EARLIER);
    }
}
