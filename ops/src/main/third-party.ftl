Starwright's folder lib holds the libraries below, each as its makers have published it. Each is under its own
licence, and the notices that it came with are inside its jar. Where several licences are listed, its own site says
whether they are a choice. That site also has its source code. A library can be replaced by exchanging its jar.

<#list dependencyMap as entry>
<#assign library = entry.getKey()/>
${library.name?trim} (${library.groupId}:${library.artifactId} ${library.version})
<#if library.url??>
  ${library.url}
</#if>
<#list library.licenses as licence>
  ${(licence.name!"")?trim}<#if licence.url??>: ${licence.url}</#if>
<#else>
  ${entry.getValue()?join(", ")}
</#list>

</#list>
