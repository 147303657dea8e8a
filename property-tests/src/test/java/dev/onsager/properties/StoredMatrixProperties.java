package dev.onsager.properties;

import dev.onsager.engine.result.Storage;

class StoredMatrixProperties extends MatrixContractProperties {
    StoredMatrixProperties() {
        super(Storage.STORED);
    }
}
