// References: Unowned
// An unowned reference needs no side table and no check for nil, but its object must outlive it.

class Member {
    let name = "Ada"
    var pass: Pass?
    deinit { print("member goes") }
}

class Pass {
    unowned let holder: Member
    init(holder: Member) { self.holder = holder }
    deinit { print("pass goes") }
}

do {
    let member = Member()
    member.pass = Pass(holder: member)
    print("the pass is for", member.pass!.holder.name)
}
