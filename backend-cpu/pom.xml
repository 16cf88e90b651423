<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>grotto</groupId>
    <artifactId>grotto</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>grotto-backend-cpu</artifactId>
  <description>The backend for threads and the Vector API</description>

  <properties>
    <generator.main>BatchGenerator</generator.main>
  </properties>

  <dependencies>
    <dependency>
      <groupId>grotto</groupId>
      <artifactId>grotto-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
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
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The kernels again, at the widths of AVX2 and of ARM. -->
          <execution>
            <id>vectors-of-256-bits</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>**/field/*Test.java</includes>
              <reportNameSuffix>256-bits</reportNameSuffix>
              <argLine>${test.jvm} --add-modules=jdk.incubator.vector -XX:MaxVectorSize=32</argLine>
            </configuration>
          </execution>
          <execution>
            <id>vectors-of-128-bits</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>**/field/*Test.java</includes>
              <reportNameSuffix>128-bits</reportNameSuffix>
              <argLine>${test.jvm} --add-modules=jdk.incubator.vector -XX:MaxVectorSize=16</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
