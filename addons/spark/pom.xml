<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanewise</groupId>
    <artifactId>lanewise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>lanewise-spark</artifactId>
  <name>Lanewise for Spark</name>
  <description>Spark ML stages that score and train Lanewise networks.</description>

  <properties>
    <!-- What spark-submit would pass. -->
    <lanewise.module.jvm.flags>-Xmx2g @${project.basedir}/spark.options</lanewise.module.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.lanewise</groupId>
      <artifactId>lanewise-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <!-- Spark's own release of it; Maven would pick an older one from deeper in the tree. -->
      <groupId>org.scala-lang</groupId>
      <artifactId>scala-library</artifactId>
      <version>2.13.18</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.lanewise</groupId>
      <artifactId>lanewise-onnx</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.lanewise.spark</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_LOCAL_HOSTNAME>127.0.0.1</SPARK_LOCAL_HOSTNAME>
            <!-- These let workers start executors without a Spark distribution. -->
            <SPARK_HOME>${project.basedir}/target/spark-home</SPARK_HOME>
            <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
