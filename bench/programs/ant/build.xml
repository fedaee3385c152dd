<project default="check">
  <target name="compile">
    <copy todir="src" flatten="true">
      <fileset dir="${bench}/workloads" includes="Harness.java streams/*.java"/>
    </copy>
    <mkdir dir="classes"/>
    <javac srcdir="src" destdir="classes" release="17" debug="true" encoding="UTF-8" includeantruntime="false"/>
  </target>

  <target name="pack" depends="compile">
    <jar destfile="app.jar" basedir="classes">
      <manifest><attribute name="Main-Class" value="Workload"/></manifest>
    </jar>
    <tar destfile="app.tar.bz2" compression="bzip2"><zipfileset src="app.jar"/></tar>
    <untar src="app.tar.bz2" compression="bzip2" dest="unpacked"/>
  </target>

  <target name="check" depends="pack">
    <checksum algorithm="SHA-256" totalproperty="sum" todir="sums"><fileset dir="unpacked" includes="*.class"/></checksum>
    <java jar="app.jar" fork="true" failonerror="true" outputproperty="forked" errorproperty="times">
      <arg value="small"/>
    </java>
    <java classname="Workload" classpath="unpacked" failonerror="true" outputproperty="inside" errorproperty="times">
      <arg value="small"/>
    </java>
    <echo file="result.txt" message="${sum}${line.separator}${forked}${line.separator}${inside}${line.separator}"/>
  </target>
</project>
