class Course {
    let title: String
    unowned var school: School
    unowned var next: Course?
    init(title: String, in school: School) { self.title = title; self.school = school; self.next = nil }
    deinit { print("\(title) cancelled") }
}
class School {
    var courses = [Course]()
    deinit { print("school closed") }
}
var school: School! = School()
for title in ["Intro", "Middle", "Advanced"] {
    let c = Course(title: title, in: school)
    school.courses.last?.next = c
    school.courses.append(c)
}
for (i, c) in school.courses.enumerated() { print("\(i + 1). \(c.title) -> \(c.next?.title ?? "none")") }
school = nil
