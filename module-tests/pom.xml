<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>grotto</groupId>
    <artifactId>grotto</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>grotto-module-tests</artifactId>
  <description>Tests across modules and of the packaged product</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-app</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-backend-cpu</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-backend-cuda</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-backend-opencl</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Tests build the outside backend and the consumer; here they are compiled only for the lint. -->
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>outside</id>
                <goals>
                  <goal>testCompile</goal>
                </goals>
                <configuration>
                  <useModulePath>false</useModulePath>
                  <compileSourceRoots>
                    <root>${project.basedir}/src/outside/example</root>
                    <root>${project.basedir}/src/consumer/src/main/java/example</root>
                  </compileSourceRoots>
                  <outputDirectory>${project.build.directory}/outside-classes</outputDirectory>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=example</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
