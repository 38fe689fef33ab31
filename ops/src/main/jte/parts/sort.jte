@import io.starwright.ops.console.Page
@param Page page
@param String name
@param String label
@param boolean numeric = false
@param boolean optional = false
!{String first = numeric ? "-" + name : name; String now = page.param("sort");}
<th class="${numeric ? "number" : ""} ${optional ? "optional" : ""}" aria-sort="${now.equals(name) ? "ascending" : now.equals("-" + name) ? "descending" : "none"}">
  <a href="${page.with("sort", now.equals(first) ? (numeric ? name : "-" + name) : first, "offset", "")}">${label}</a>
</th>
