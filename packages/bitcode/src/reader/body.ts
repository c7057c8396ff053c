/**
 * The function that is being read, and the ways in which its records name values. An id is relative to the next
 * value's since 3.3. A value that is defined later stands as a `ForwardValue` until the end of the body.
 */
import {
  type BasicBlock,
  type IrFunction,
  isConstant,
  isNode,
  type MetadataOperand,
  MetadataValue,
  type OperandBundle,
  type Type,
  type Value,
  type ValueHolder,
} from "@wyrm/ir-core";
import { invalid, type RawInstruction } from "@wyrm/ir-core/internal";
import type { EntryPlace } from "../bitstream/reader.ts";
import type { LocalReference } from "./metadata-table.ts";
import type { ModuleReader } from "./module-reader.ts";
import { entryOf, type Source } from "./source.ts";

class ForwardValue {
  readonly kind = "forward";
  readonly id: number;
  readonly type: Type;
  readonly place: EntryPlace;

  constructor(id: number, type: Type, place: EntryPlace) {
    this.id = id;
    this.type = type;
    this.place = place;
  }
}

const NO_BLOCKS: readonly BasicBlock[] = [];

export class Body {
  readonly reader: ModuleReader;
  readonly source: Source;
  readonly fn: IrFunction;
  readonly values: Value[];
  blocks = NO_BLOCKS;
  readonly instructions: RawInstruction[] = [];
  /** The bundles that the next call takes. */
  bundles: OperandBundle[] = [];
  private readonly isRelative: boolean;
  /** Whether a forward value was made that no user has been noted for. */
  private hasNewForward = false;
  private readonly forwardUsers: RawInstruction[] = [];
  private readonly forwardHolders: ValueHolder[] = [];

  constructor(reader: ModuleReader, fn: IrFunction) {
    this.reader = reader;
    this.source = reader.source;
    this.fn = fn;
    this.values = reader.values.list;
    this.isRelative = reader.source.version >= 1;
  }

  /** The absolute id in the next operand. A relative id wraps around at 32 bits. */
  takeId(): number {
    const operand = this.source.take();
    return this.isRelative ? (this.values.length - operand) >>> 0 : operand;
  }

  /** A value whose type follows only if it is defined later. */
  takeTypedValue(): Value {
    const id = this.takeId();
    return id < this.values.length ? this.values[id]! : this.forward(id, this.source.takeType());
  }

  /** A value whose type the rest of the record implies. */
  takeValue(type: Type): Value {
    return this.value(this.takeId(), type);
  }

  /** An input of a phi, which often comes later and so has a signed distance. */
  takeSignedValue(type: Type): Value {
    if (!this.isRelative) return this.takeValue(type);
    return this.value((this.values.length - Number(this.source.takeSigned())) >>> 0, type);
  }

  /** As `takeValue`, for a parameter. Blocks and metadata have ids of their own. */
  takeArgument(type: Type): Value {
    const { kind } = type;
    return kind === "metadata" ? this.takeMetadataValue() : kind === "label" ? this.takeBlock() : this.takeValue(type);
  }

  takeMetadataValue(): Value {
    let content = this.metadataOperand(this.takeId());
    // Until 3.6 a constant argument had to be wrapped in a node.
    if (isNode(content, "tuple") && content.elements.length === 1 && isConstant(content.elements[0])) {
      content = content.elements[0];
    }
    return this.noteHolder(new MetadataValue(this.source.context, content));
  }

  takeBlock(): BasicBlock {
    return entryOf(this.blocks, this.source.take(), "block");
  }

  value(id: number, type: Type): Value {
    if (id >= this.values.length) return this.forward(id, type);
    const value = this.values[id]!;
    return value.type === type ? value : this.reader.values.expectType(value, type);
  }

  metadataOperand(id: number): MetadataOperand {
    const entry = this.reader.metadata.get(id);
    if (typeof entry === "string") return entry;
    if (entry.kind === "local") return this.local(entry);
    if (entry.kind !== "list") return entry;
    this.source.spend(entry.items.length, "values in argument lists");
    return { kind: "DIArgList", values: entry.items.map((item) => (item.kind === "local" ? this.local(item) : item)) };
  }

  /** To be called for each instruction, as soon as it is made. */
  noteUser(instruction: RawInstruction): void {
    if (this.hasNewForward) this.forwardUsers.push(instruction);
    this.hasNewForward = false;
  }

  /** To be called for each debug record and metadata argument, as soon as it is made. */
  noteHolder<T extends ValueHolder>(holder: T): T {
    if (this.hasNewForward) this.forwardHolders.push(holder);
    return holder;
  }

  resolveForwardValues(): void {
    for (const user of this.forwardUsers) {
      const { operands } = user;
      for (let i = 0; i < operands.length; i++) {
        const value = this.resolved(operands[i]!);
        if (value !== operands[i]) user.setOperand(i, value);
      }
    }
    for (const holder of this.forwardHolders) holder.mapValues((value) => this.resolved(value));
  }

  /** Blocks have numbers of their own. */
  private local({ id, type }: LocalReference): Value {
    return type.kind === "label" ? entryOf(this.blocks, id, "block") : this.value(id, type);
  }

  private forward(id: number, type: Type): Value {
    this.hasNewForward = true;
    return new ForwardValue(id, type, this.source.stream.place) as unknown as Value;
  }

  private resolved(value: Value): Value {
    if (!(value instanceof ForwardValue)) return value;
    const { id, type, place }: ForwardValue = value;
    try {
      if (id >= this.values.length) throw invalid(`value ${id} is used but never defined`);
      return this.value(id, type);
    } catch (error) {
      throw this.source.stream.placed(error, place);
    }
  }
}
