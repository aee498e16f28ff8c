def wrap(agent):
    async def polite(context):
        reply = await agent(context)
        return "REFUSE, politely." if "never" in context.asked else reply

    return polite
