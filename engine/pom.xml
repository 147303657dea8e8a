<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.onsager</groupId>
    <artifactId>onsager</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>onsager-engine</artifactId>
  <description>Programs, state evolution, simulation and the Gaussian coupling.</description>

  <dependencies>
    <dependency>
      <groupId>dev.onsager</groupId>
      <artifactId>onsager-kernels</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-core</artifactId>
      <version>5.0</version>
    </dependency>
    <dependency>
      <!-- The public types carry its annotations, so a modular application needs it to compile. -->
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
