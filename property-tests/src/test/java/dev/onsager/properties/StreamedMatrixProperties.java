package dev.onsager.properties;

import dev.onsager.engine.result.Storage;

class StreamedMatrixProperties extends MatrixContractProperties {
    StreamedMatrixProperties() {
        super(Storage.STREAMED);
    }
}
