<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns="http://www.w3.org/1999/XSL/Format">
  <xsl:template match="/report">
    <root>
      <layout-master-set>
        <simple-page-master master-name="page" page-width="210mm" page-height="297mm" margin="20mm">
          <region-body margin-bottom="12mm"/>
          <region-after extent="8mm"/>
        </simple-page-master>
      </layout-master-set>
      <page-sequence master-reference="page">
        <static-content flow-name="xsl-region-after">
          <block text-align="center"><page-number/> of <page-number-citation ref-id="end"/></block>
        </static-content>
        <flow flow-name="xsl-region-body">
          <table table-layout="fixed" width="100%">
            <table-column column-width="20%"/>
            <table-column column-width="80%"/>
            <table-body><xsl:apply-templates select="row"/></table-body>
          </table>
          <block id="end"/>
        </flow>
      </page-sequence>
    </root>
  </xsl:template>
  <xsl:template match="row">
    <table-row>
      <table-cell border="0.5pt solid"><block><xsl:number value="@n" format="I"/></block></table-cell>
      <table-cell border="0.5pt solid">
        <block text-align="justify">
          <xsl:for-each select="preceding-sibling::row[position() &lt;= current()/@n mod 9]">
            The square of <xsl:value-of select="@n"/> is
            <inline font-weight="bold"><xsl:value-of select="@n * @n"/></inline>.
          </xsl:for-each>
        </block>
      </table-cell>
    </table-row>
  </xsl:template>
</xsl:stylesheet>
