<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>policyc</groupId>
    <artifactId>policyc-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>policyc-android</artifactId>
  <description>Feeds a policyc guard from an AccessibilityService.</description>

  <dependencies>
    <dependency>
      <groupId>policyc</groupId>
      <artifactId>policyc</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The framework of API 30, the lowest that is supported, so that nothing newer can be called. -->
    <dependency>
      <groupId>org.robolectric</groupId>
      <artifactId>android-all</artifactId>
      <version>11-robolectric-6757853</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <version>5.24.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../testing</root>
                <root>${project.basedir}/../examples/reels-blocker/java</root>
                <root>${project.basedir}/../examples/crawler/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
