/** An application on the module path. The engine brings the Vector API with it. */
module org.example.embedding {
    requires dev.onsager.engine;
}
