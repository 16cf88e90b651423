<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>
  <description>A project apart from Grotto's build, which uses its installed jars</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-prover</artifactId>
      <version>0.2.0</version>
    </dependency>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-backend-cpu</artifactId>
      <version>0.2.0</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>2.0.20</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <configuration>
          <executable>${java.home}/bin/java</executable>
        </configuration>
        <executions>
          <execution>
            <id>module-path</id>
            <configuration>
              <arguments>
                <argument>--module-path</argument>
                <modulepath />
                <argument>--module=example.consumer/example.consumer.Preimage</argument>
              </arguments>
            </configuration>
          </execution>
          <execution>
            <id>class-path</id>
            <configuration>
              <arguments>
                <argument>--add-modules=jdk.incubator.vector</argument>
                <argument>--class-path</argument>
                <classpath />
                <argument>example.consumer.Preimage</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
