<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.onsager</groupId>
    <artifactId>onsager</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>onsager-spark</artifactId>
  <description>Sweeps on a Spark cluster.</description>

  <properties>
    <spark.home>${project.build.directory}/spark-home</spark.home>
    <!-- Javadoc on the class path: Spark's jars are no modules. -->
    <legacyMode>true</legacyMode>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.onsager</groupId>
      <artifactId>onsager-study</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <!-- Spark's copy comes first on a cluster, so the tests use its version. -->
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
      <version>2.21</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.onsager.spark</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <!-- Executors are processes of their own, and start from the jars in SPARK_HOME. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>spark-home</id>
            <phase>process-test-resources</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <skip>${maven.test.skip}</skip>
              <includeScope>compile</includeScope>
              <excludeGroupIds>dev.onsager,tools.jackson</excludeGroupIds>
              <excludeArtifactIds>commons-csv</excludeArtifactIds>
              <outputDirectory>${spark.home}/jars</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${test.jvm.flags} --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
            --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED
            --add-opens=java.base/jdk.internal.ref=ALL-UNNAMED
            --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow</argLine>
          <systemPropertyVariables>
            <log4j2.configurationFile>${project.basedir}/log4j2.properties</log4j2.configurationFile>
          </systemPropertyVariables>
          <environmentVariables>
            <SPARK_HOME>${spark.home}</SPARK_HOME>
            <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
