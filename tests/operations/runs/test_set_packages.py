from support import sets


def test_a_run_on_a_set_is_given_its_files_and_their_threads(me, model):
    ids = sets.send(me)
    thread = me.thread(id=ids.spec, anchor="one month", text="Too short.").id
    llm = me.list_llms().llms[0].id
    task = next(t for t in me.list_tasks().tasks if t.package.plan and t.package.threads)
    prompt = me.package_run(task=task.id, plan=ids.lead).prompt
    assert f"## The file specs/012-export/tasks.md\n\nId {ids.tasks}, revision 1." in prompt
    assert all(text.strip() in prompt for text in sets.FILES.values())
    assert f"In the file spec.md (Id {ids.spec})." in prompt.partition(f"Thread {thread}")[2]
    listed = me.run_lists(project="Default", plan=ids.lead, llm=llm).threads
    assert [each.id for each in listed] == [thread]
