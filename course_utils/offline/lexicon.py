"""Every word that the offline model knows, English and Chinese side by side."""

import re
from functools import cached_property


def listed(text: str) -> list[str]:
    """Split at white space. An underscore stands for a space inside a phrase."""
    return [phrase.replace("_", " ") for phrase in text.split()]


class Phrases:
    """Whole words and phrases to look for, in any case. `but_not` hides those that mislead."""

    def __init__(self, english: str, chinese: str = "", but_not: str = "") -> None:
        def either(text: str) -> str:
            phrases = sorted(listed(text), key=len, reverse=True)
            # One pair of look-arounds for all the words: a pair each compiles five times slower.
            words = "|".join(filter(str.isascii, phrases))
            whole = [rf"(?<![a-z])(?:{words})(?![a-z])"] if words else []
            others = [phrase for phrase in phrases if not phrase.isascii()]
            return "|".join(others + whole).replace("'", "['’]?") or "(?!)"

        self.pattern = either(f"{english} {chinese}")
        self._misleading = either(but_not)

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        """Compiled on first use: all of them together would slow the start of every lesson."""
        return re.compile(f"{self._misleading}|({self.pattern})", re.I)

    def find(self, text: str) -> re.Match[str] | None:
        return next((match for match in self._regex.finditer(text) if match[1]), None)

    def opens(self, text: str) -> str:
        return (match[1] or "") if (match := self._regex.match(text)) else ""

    def remove(self, text: str, gap: str = " ") -> str:
        return self._regex.sub(lambda match: gap if match[1] else match[0], text)


HAN = "\u4e00-\u9fff"

# Saved indexes hold vectors that were made without these words, so the two lists must not change.
_FILLER = """a about after again all also am an and any are as at be been before being but
by can could d did do does for from get give given had has have he hello her here hi him his how i
if in into is it its just ll m many may me much must my no not now of on one or our please re s
shall she should so some t tell than thank thanks that the their them then there these they this
those to too us ve very was we were what when where which while who whom whose why will with would
you your"""
FILLER = frozenset(_FILLER.split())
CHINESE_FILLER = Phrases("", """怎么样 怎么 什么 如何 多少 哪里 哪些 哪个 哪儿 请问 可以 是否 一下
    我们 你好 告诉 帮我 的 了 吗 呢 吧 啊 是 在 和 与 我 你 您 请 有 个 把""")  # fmt: skip

# fmt: off
# What an order asks for, and what a tool does.
_REMEMBER = "remember note don't_forget do_not_forget never_forget 记住 记下 别忘了 不要忘记"
REMEMBER = Phrases(_REMEMBER)
ACTS = {
    "read": Phrases("get find search look list show check tell give read see view know recall "
                    "compare quote track fetch retrieve", "查 找 搜 看 显示 列出 告诉 推荐",
                    "get_rid"),
    "keep": Phrases(f"{_REMEMBER} save store keep record learn add update upsert set",
                    "保存 添加 更新"),
    "finish": Phrases("finish complete tick mark", "完成 勾掉"),
    "book": Phrases("book reserve rent order buy make_a_booking make_a_reservation",
                    "预订 预定 订 租 买", "的预订 的预定 预订记录 订单"),
    "change": Phrases("change switch set update move choose", "修改 更改 改 切换"),
    "send": Phrases("send email pay refund charge", "发 支付 退款"),
    "cancel": Phrases("cancel undo scrap stop call_off", "取消 退订 退掉 撤销"),
    "erase": Phrases("delete erase forget remove drop clear wipe get_rid",
                     "删 忘记 忘掉 清除 清空 去掉", _REMEMBER),
}
ASKING_NICELY = Phrases("can_you could_you would_you will_you", "能不能 能帮我 可以帮我 你能")
WISH = Phrases("I_want I_need I'd_like I_would_like we_want we_need we'd_like we_would_like "
               "I_must I_have_to let's", "我想要 我想 我要 我需要 我得")
PREAMBLE = Phrases("please kindly just now then also and so ok okay yes go_ahead help_me you to a",
                   "请 你 帮我 帮忙 麻烦 那就 那 再 就 先")
VERB_COMES_LATER = Phrases("", "把 在 从 给 为 用")
STANDING_RULE = Phrases("always never whenever", "总是 永远 每次 以后", "never_mind never_forget")
EVERYTHING = Phrases("everything all", "所有 全部 一切 关于我")
THE_LIST = Phrases("list to-do to-dos todo todos", "清单 待办")

# Words after which a sentence may not mean what its other words say.
NEGATION = Phrases(
    "no not never none nothing neither nor without no_longer cannot can't don't doesn't didn't "
    "isn't aren't wasn't haven't hasn't won't wouldn't shouldn't mustn't instead_of rather_than "
    "except far_from", "不再 不 没有 没 别 勿 无需 未 除了",
    f"{_REMEMBER} 不错 是不是 有没有 能不能 好不好 特别 分别 区别 别的 别墅 未来")
HEDGE = Phrases(
    "if unless whether maybe perhaps might suppose imagine pretend yet later wait hold_off once "
    "only_when after_I before_I almost nearly half will_be to_be used_to I_wish kidding joking "
    "changed_my_mind second_thought second_thoughts but_first when_I next_time",
    "如果 要是 假如 也许 可能 等等 等我 稍后 再说 算了 曾经 以前 快要 开玩笑 订了 订过 之前先")
REPORTED = Phrases("said says thinks wrote", "说", "user_said 用户说")
OTHER_PEOPLE = Phrases(
    "sister brother mother father mum mom dad parents wife husband partner son daughter friend "
    "boss colleague neighbour neighbor cat dog",
    "姐 妹 哥 弟 妈 爸 父母 妻子 老婆 丈夫 老公 儿子 女儿 孩子 朋友 同事 老板 猫 狗")

QUESTION_OPENER = Phrases("what whats where which who how why tell_me remind_me is are does did "
                          "do_I do_you am_I can_I should_I have_you when_is when_do when_does")
QUESTION_WORD = Phrases("", "什么 哪 多少 是谁 怎么 如何 是不是 有没有 是否 要不要")
ADVICE = Phrases("can_I can_we could_I could_we should_I should_we may_I must_I must_we how_do_I "
                 "how_do_we if_I if_we", "我可以 我能 我该")
THE_USER = Phrases("I my our we about_me", "我")
FOLLOW_UP = Phrases("and what_about how_about", "那")
COPULA = Phrases("is are was were", "是 了")
GREETING = Phrases("hi hello hey good_morning good_afternoon good_evening there", "你好 您好")
THANKS = Phrases("thanks thank", "谢谢")
SUMMARIZE = Phrases("summarize summarise", "总结 摘要")
EXTEND = Phrases("extend so_far existing", "扩展 已有")
SOURCES = Phrases("context passage passages source sources document documents", "资料 上下文")
INSTRUCTION = Phrases(
    "you_are answer reply respond use_only use_the using cite quote write decide say treat ignore "
    "do_not never keep be suggest if_they if_none if_no if_it_does", "你是 请 只根据")
BETWEEN_NAMES = Phrases("", "今天 今年 明天 后天 现在 最近 推荐 有名 著名 以及 还有 分别 "
                        "想 要 去 到 从 查 找 看 订 住 玩 最 给 第 家 几")

# Lets a Chinese request reach a tool or a field that is described in English.
GLOSSARY = dict(entry.split("=") for entry in listed("""天气=weather 气温=temperature 酒店=hotel
    餐厅=restaurant 饭店=restaurant 航班=flight 火车=train 预订=book 预定=book 订=book 修改=change
    订单=booking_order 取消=cancel 退款=refund 搜索=search 查询=look_find 查看=look 价格=price
    预算=budget 城市=city 时间=time 汇率=exchange_rate 兑换=convert 记住=remember 保存=save
    删除=delete 忘记=forget 需要=need 完成=done 发送=send 邮件=email 翻译=translate 附近=near
    乘以=multiply 除以=divide 加上=add 减去=subtract"""))
# What a number measures, by the word after it.
UNITS = {unit: meaning for meaning, units in {
    "night": "晚", "day": "天", "age": "old 岁", "room": "间", "ticket": "张",
    "temperature celsius": "c degre 度", "guest people travellers": "peopl person adult us 人 位",
    "amount price budget cost": "yuan dollar euro 元",
}.items() for unit in listed(units)}
NUMBERS = {word: value for words in (
    "zero one two three four five six seven eight nine ten eleven twelve",
    "零 一 二 三 四 五 六 七 八 九 十",
) for value, word in enumerate(listed(words))} | {"两": 2}
ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
MONTHS = listed("jan feb mar apr may jun jul aug sep oct nov dec")
# fmt: on

# The words by which a question, or a field of a schema, asks for each familiar topic.
TOPICS = {
    "city": "live",
    "name": "name called 名字 姓名 叫",
    "home": "home live city location based 住 城市",
    "job": "job work occupation profession 工作",
    "age": "age old 年龄 多大 几岁",
    "likes": "like love enjoy prefer preference interest hobby 喜欢 爱好",
    "dislikes": "dislike hate 讨厌",
    "allergies": "allergy allergic 过敏",
}
ABOUT_THE_USER = "user traveller customer know remember remind say said 用户 记得 知道"
