@param String file
<div class="actions">
  <input type="search" id="find" placeholder="Find a table, column or word" aria-label="Find a table, column or word" hidden>
  @template.docs.download(file)
</div>
