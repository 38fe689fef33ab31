@import io.starwright.ops.report.ProfileWords
@import io.starwright.warehouse.overview.Words
@import io.starwright.warehouse.profile.ColumnProfile.Bucket
@param String title
@param java.util.List<Bucket> buckets
!{long most = buckets.stream().mapToLong(Bucket::rows).max().orElse(0);}
!{String from = buckets.get(0).from();}
!{String to = buckets.get(buckets.size() - 1).to();}
<h4>${title}</h4>
@if(from.equals(to))
  <p class="ends">all ${from}</p>
@else
  <div class="histogram" role="img" aria-label="${title}, from ${from} to ${to}">
    @for(Bucket bucket : buckets)
      <div title="${ProfileWords.range(bucket.from(), bucket.to())}: ${Words.counted(bucket.rows(), "row")}">@if(bucket.rows() > 0)<span style="height:${ProfileWords.extent(bucket.rows(), most)}"></span>@endif</div>
    @endfor
  </div>
  <p class="ends"><span>${from}</span><span>${to}</span></p>
@endif
