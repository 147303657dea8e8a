<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.onsager</groupId>
    <artifactId>onsager</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>onsager-kernels</artifactId>
  <description>SIMD linear algebra, random numbers and entrywise functions on off-heap memory.</description>

  <dependencies>
    <dependency>
      <!-- Double-double arithmetic, for reference values. -->
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-numbers-core</artifactId>
      <version>1.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <id>pad-loops</id>
            <phase>compile</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>src/build/PadLoops.java</argument>
                <argument>${project.build.outputDirectory}/dev/onsager/kernels</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The default execution runs at the processor's full width. These run the suite again as on lesser ones. -->
      <id>vector-shapes</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <!-- The other executions have an embedder's flags, which are none. -->
                <id>launcher-flags</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${test.jvm.flags} @../scripts/jvm.options</argLine>
                  <test>EveryKernelTest#*WhenWarm</test>
                  <reportNameSuffix>launcher-flags</reportNameSuffix>
                </configuration>
              </execution>
              <execution>
                <!-- AVX2 -->
                <id>256-bits</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${test.jvm.flags} -XX:+IgnoreUnrecognizedVMOptions -XX:UseAVX=2 -Donsager.vectorBits=256</argLine>
                  <reportNameSuffix>256-bits</reportNameSuffix>
                </configuration>
              </execution>
              <execution>
                <!-- The width of NEON -->
                <id>128-bits</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${test.jvm.flags} -XX:+IgnoreUnrecognizedVMOptions -XX:MaxVectorSize=16</argLine>
                  <reportNameSuffix>128-bits</reportNameSuffix>
                </configuration>
              </execution>
              <execution>
                <!-- Every product is rounded before it is added -->
                <id>no-fma</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${test.jvm.flags} -XX:+IgnoreUnrecognizedVMOptions -XX:-UseFMA</argLine>
                  <reportNameSuffix>no-fma</reportNameSuffix>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
