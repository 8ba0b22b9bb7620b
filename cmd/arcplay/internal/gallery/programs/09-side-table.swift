// Side tables: The counts move out
// The first weak reference moves the counts to a side table, which can outlive the object.

class Photo {
    deinit { print("deinit") }
}

var photo: Photo? = Photo()
weak var first = photo   // makes the table
first = nil              // the table stays
first = photo
weak var second = photo  // shares the table

photo = nil              // only the table is left
print(first == nil, second == nil)
first = nil
second = nil
