<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.onsager</groupId>
    <artifactId>onsager</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>onsager-script</artifactId>
  <description>The program language and the examples.</description>

  <dependencies>
    <dependency>
      <groupId>dev.onsager</groupId>
      <artifactId>onsager-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../examples</directory>
        <targetPath>dev/onsager/script/examples</targetPath>
        <includes>
          <include>*.ons</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
