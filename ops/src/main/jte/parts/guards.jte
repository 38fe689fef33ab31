@import io.starwright.ops.console.Page
@param Page page
<label class="check"><input type="checkbox" name="allow_deletes" value="true"> <span>Allow more deletes than <code>max_deletes</code></span></label>
@if(page.isAdmin())
  <label class="check"><input type="checkbox" name="allow_data_loss" value="true"> Allow a change of the model to drop stored data</label>
@endif
