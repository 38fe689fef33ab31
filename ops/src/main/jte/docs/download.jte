@param String file
<a class="button" href="${file}" download>Download ${file.endsWith(".svg") ? "SVG" : "CSV"}</a>
