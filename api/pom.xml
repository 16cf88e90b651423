<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>grotto</groupId>
    <artifactId>grotto</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>grotto-api</artifactId>
  <description>What every module shares: fields, curves, shapes, witnesses and the plugin interfaces</description>

  <properties>
    <generator.main>ScalarGenerator</generator.main>
  </properties>

  <dependencies>
    <dependency>
      <!-- For JsonErrors, whose callers bring Jackson themselves. -->
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The build runs the generator from source, with no libraries; it is compiled only for the lint. -->
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>generator</id>
                <goals>
                  <goal>testCompile</goal>
                </goals>
                <configuration>
                  <useModulePath>false</useModulePath>
                  <compileSourceRoots>${generator.sources}</compileSourceRoots>
                  <outputDirectory>${project.build.directory}/generator-classes</outputDirectory>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:AnnotateFormatMethod:OFF -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=grotto</arg>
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
