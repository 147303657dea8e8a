<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.onsager</groupId>
    <artifactId>onsager</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>onsager-study</artifactId>
  <description>Sweeps over parameters and threshold searches.</description>

  <dependencies>
    <dependency>
      <groupId>dev.onsager</groupId>
      <artifactId>onsager-script</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- Jackson 3 shares only its annotations with the Jackson 2 in Spark, and 3.1 needs no newer ones than Spark has. -->
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>3.1.10</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-core</artifactId>
      <version>5.0</version>
    </dependency>
  </dependencies>
</project>
