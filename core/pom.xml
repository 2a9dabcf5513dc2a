<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanewise</groupId>
    <artifactId>lanewise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lanewise-core</artifactId>
  <name>Lanewise core</name>
  <description>Networks, training and the model file, with no runtime dependency.</description>

  <properties>
    <!-- The names of the unrolled kernels' local variables would take a tenth of the jar. -->
    <maven.compiler.debuglevel>lines,source</maven.compiler.debuglevel>
    <!-- For Javadoc: the packages that the module does not export. -->
    <excludePackageNames>io.lanewise.kernel:io.lanewise.engine</excludePackageNames>
  </properties>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>generated-kernels</id>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>src/generated/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
