package dev.onsager.properties;

import dev.onsager.engine.result.Storage;

class LazyMatrixProperties extends MatrixContractProperties {
    LazyMatrixProperties() {
        super(Storage.LAZY);
    }
}
